#pragma once

#include <atomic>
#include <cstddef>
#include <cstdint>

#include "model/hazard.hpp"

// The interface between the simulated GPU's sanitizer, the recorder and the MPI wrappers. Each may be in the
// program or in a library of its own, and there may be two recorders, so it is a C symbol that all can find.

extern "C" {

struct KbudgetUse {
  kbudget::detail::UseKind kind;
  bool writes;
  const char* label;
  const std::uint64_t* stack;  ///< Return addresses, innermost first. For a kernel, see `join_launch`.
  std::size_t stack_depth;
};

struct KbudgetHazard {
  kbudget::detail::HazardKind kind;
  kbudget::detail::HazardForm form;
  const char* label;
  const char* space;
  KbudgetUse use;
  KbudgetUse earlier;
  const char* element;  ///< These three are as in `HazardExample`.
  const char* actor;
  const char* other;
};

struct KbudgetMpiBuffer {
  std::uintptr_t begin;
  std::uintptr_t end;
  bool is_written;
  bool may_keep_values;  ///< As behind a message that is shorter than its buffer.
  bool has_unknown_gaps;
};

struct KbudgetDeviceActivity {
  /// Whether the program has allocated, copied or launched anything on the device.
  std::atomic<bool> is_used{false};
  /// Rises with each sort, wait between streams or the like, of which Kokkos Tools cannot tell what fence it needs.
  std::atomic<std::uint64_t> unreported_work{0};
};

struct KbudgetSanitizer {
  /// Whether all kernels so far were compiled so that their accesses are seen.
  bool (*sees_accesses)();
  /// Whether a write to a host View was given up on, since reads of it by code without hooks could not be noticed.
  bool (*missed_waste)();
  /// For the rest of the process, `report` gets each hazard on the thread that made it.
  void (*subscribe)(void (*report)(const KbudgetHazard*));
  /// Host code makes one hazard for each View until this call.
  void (*begin_host_section)();
  /// Settles all writes whose fate is known by now, and reports what the host has read and nothing had written.
  void (*flush)();

  /// Of the kernel that this thread launches next.
  void (*name_kernel)(const char* label);
  /// Around a copy, fill or initialization; only a copy has a `from`. `settle` gets the ticket back at most once, on
  /// any thread, with `Waste::none` if the write was needed. It must not call this interface.
  void (*begin_write)(const void* to, const void* from, std::size_t bytes, void* ticket,
                      void (*settle)(void* ticket, kbudget::detail::Waste waste));
  void (*end_write)();

  /// Around the library's part of an MPI call, whose own accesses mean nothing.
  void (*enter_mpi)();
  void (*leave_mpi)();
  /// A `request` other than 0 holds the buffers until `finish_request`.
  void (*use_mpi_buffers)(const char* call, const KbudgetMpiBuffer* buffers, std::size_t count, std::uint64_t request);
  void (*finish_request)(std::uint64_t request);
  /// Other processes may use this memory unseen, until it is freed.
  void (*expose)(const void* first, std::size_t bytes);

  const KbudgetDeviceActivity* activity;
};

/// Defined only in a program that has the simulated GPU. Null unless `version` is that of its own copy of this file.
const KbudgetSanitizer* kbudget_sanitizer(std::uint32_t version);
}

#pragma weak kbudget_sanitizer

namespace kbudget::detail {

/// Raise it with any change to this file or to the enumerations that it uses.
inline constexpr std::uint32_t sanitizer_interface_version = 3;

/// Null without the simulated GPU, and with that of another release.
inline const KbudgetSanitizer* find_sanitizer() {
  return &kbudget_sanitizer != nullptr ? kbudget_sanitizer(sanitizer_interface_version) : nullptr;
}

inline bool has_simulated_gpu() { return find_sanitizer() != nullptr; }
inline bool has_simulated_gpu_of_other_release() { return &kbudget_sanitizer != nullptr && !has_simulated_gpu(); }

}  // namespace kbudget::detail
