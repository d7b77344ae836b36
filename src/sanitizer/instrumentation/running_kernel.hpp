#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "kbudget/simulated_gpu/atomic_scope.hpp"
#include "sanitizer/checks/bad_indices.hpp"
#include "sanitizer/checks/kernel_races.hpp"
#include "sanitizer/checks/repeated_atomics.hpp"
#include "sanitizer/checks/unwritten_reads.hpp"
#include "sanitizer/instrumentation/access_recorder.hpp"
#include "sanitizer/instrumentation/kernel_memory.hpp"
#include "sanitizer/instrumentation/spin_watch.hpp"

namespace kbudget::detail::sanitizer {

/// What a hook may ask of the driver, on behalf of the running thread.
struct ThreadControl {
  /// Lets its other lanes catch up. It tells the first to go on whether all have come to write the same address.
  std::optional<bool> (*wait_for_lanes)(Address written);
  void (*let_others_run)(bool has_just_begun_to_spin);
  /// It does not return.
  void (*abandon)();
};

/// What an iteration, thread or lane has done that its cells do not tell. Most have nothing.
struct ThreadHistory {
  std::optional<Viewpoint> fence{};  ///< Its last.
  Knowledge seen = 0;                ///< From its atomics.
  Knowledge known = 0;               ///< From those before its last fence.
  Address polled = 0;                ///< The last variable whose value an atomic has given it.
  Address released = 0;              ///< The last variable through which it has passed on `fence`.
  Address volatile_read = 0;         ///< The last.
  Address stray_page = 0;            ///< The last that it had no right to.
  int stray_pages = 0;
  bool is_last_iteration = false;  ///< The later ones are left to another stack.
  SpinWatch spin{};
  UnwrittenReads unwritten{};
  BadIndices bad_indices{};
  std::vector<KernelRaces::Guess> guesses{};
};

/// Shows each access that the hooks cannot settle to the checks within a kernel. Its callers hide their own accesses.
class RunningKernel {
 public:
  void access(ByteRange range, Access access, const void* caller);
  void volatile_access(ByteRange range, Access access, const void* caller);
  void atomic(ByteRange range, gpu::AtomicOperation operation, const void* caller);
  void fence();

  /// For a change. Reading `past` is enough otherwise.
  ThreadHistory& history();
  /// Settles what the running thread has left open, for when it pauses or ends.
  void settle_writes();
  void end_thread();
  /// Tells the hooks which accesses may take the short way.
  void choose_ways();
  void report_unwritten(const std::vector<UnwrittenReads::Read>& reads);

  AccessRecorder recorder;
  KernelMemory memory{recorder.cells};
  AtomicOrder atomics{recorder.order};
  KernelHazards hazards{recorder.order};
  KernelRaces races{recorder.cells, recorder.sites, recorder.order, atomics, hazards};
  RepeatedAtomics repeated_atomics;
  ByteRange closure;
  ThreadControl control{};
  ThreadHistory past;
  std::vector<UnwrittenReads::Read> unwritten_in_total;  ///< A hazard if the kernel gives a result.
  /// Not 0 while all lanes of the thread run the same code: the strand from which they have.
  Strand lanes_alike_since = 0;

 private:
  /// `operation` is 0 for a plain access.
  void add(KernelAccess access, const void* caller, std::uint64_t key, Guard guard, gpu::AtomicOperation operation);
  void keep_lanes_in_step(KernelAccess& access, bool accumulates);
  /// Returns the part that it may touch.
  ByteRange check_address(const KernelAccess& access);
  void note_unwritten(const KernelAccess& access, const ByteMap& candidates);
  void follow(UnwrittenReads::Outcome outcome);
  void look_for_spin(Address address, std::uint32_t weight);
  void set_guard(Guard guard, Address lock);
  void take_tried_lock();
  [[nodiscard]] KernelHazards::Entry entry_for(const KernelAccess& access, HazardForm form) const;
};

/// Under the device's lock.
RunningKernel& running_kernel();

}  // namespace kbudget::detail::sanitizer
