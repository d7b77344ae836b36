#pragma once

#include <array>
#include <cstddef>
#include <cstdint>

// The C interface between Kokkos and a loaded tool. It is the same in every release that reports fences.

namespace kbudget::detail {

struct SpaceHandle {
  char name[64];  // NOLINT(*-avoid-c-arrays): Kokkos' layout.
};

struct ToolSettings {
  bool requires_global_fencing;
  std::array<bool, 255> padding;
};

struct ToolActions {
  void (*fence)(std::uint32_t device_id);
  std::array<void (*)(), 31> padding;
};

/// This and the next are only passed on.
struct TuningValue {
  std::size_t type_id;
  std::array<std::int64_t, 8> value;
  void* metadata;
};

struct TuningGoal {
  std::size_t type_id;
  int goal;
};

/// The callbacks of another tool, for the events that kbudget counts.
struct ToolSlots {
  using Begin = void (*)(const char*, std::uint32_t, std::uint64_t*);
  using End = void (*)(std::uint64_t);
  using Data = void (*)(SpaceHandle, const char*, const void*, std::uint64_t);

  Begin begin_parallel_for;
  Begin begin_parallel_reduce;
  Begin begin_parallel_scan;
  Begin begin_fence;
  End end_parallel_for;
  End end_parallel_reduce;
  End end_parallel_scan;
  End end_fence;
  Data allocate_data;
  Data deallocate_data;
  void (*begin_deep_copy)(SpaceHandle, const char*, const void*, SpaceHandle, const char*, const void*, std::uint64_t);
  void (*end_deep_copy)();
  void (*push_region)(const char*);
  void (*pop_region)();
  void (*profile_event)(const char*);
};

}  // namespace kbudget::detail
