#pragma once

#include <cstdint>

#include "counting/launch_scope.hpp"
#include "counting/repeated_events.hpp"
#include "counting/sanitizer_events.hpp"

// Each passes on the arguments of one sort of callback. `handle` reaches the memory tracking and all observers.
// `try_fast_path` comes first, and returns whether a fast path has done all that the callback must do.

namespace kbudget::detail {

template <class SpaceHandle>
Memory memory_of(const SpaceHandle& space, const char* label, const void* address) {
  static_assert(sizeof(space.name) == Memory::longest_space_name + 1);
  return {space.name, label, address};
}

inline void begin_host_section() {
  if (has_simulated_gpu()) find_sanitizer()->begin_host_section();
}

struct WithoutFastPath {
  template <class... Arguments>
  static bool try_fast_path(const Arguments&... /*arguments*/) {
    return false;
  }
};

/// The ends of events matter only while there are no fast paths.
struct EndHandler {
  template <class... Arguments>
  static bool try_fast_path(const Arguments&... /*arguments*/) {
    return are_fast_paths_allowed();
  }
};

struct KernelHandler {
  [[gnu::always_inline]] static bool try_fast_path(const void* frame, const char* label, std::uint32_t device_id,
                                                   std::uint64_t* /*handle*/) {
    if (!take_fast_path<&ThreadLog::repeat_kernel>(frame, label, device_id)) return false;
    LaunchScope::enter(device_id);
    return true;
  }
  static void handle(const void* frame, const char* label, std::uint32_t device_id, std::uint64_t* /*handle*/) {
    LaunchScope::enter(device_id);
    if (has_simulated_gpu()) find_sanitizer()->name_kernel(label);
    notify<kernel_channel, &Observer::kernel>(frame, label, device_id);
  }
};

struct KernelEndHandler {
  static bool try_fast_path(const void* /*frame*/, std::uint64_t /*handle*/) {
    if (!are_fast_paths_allowed()) return false;
    LaunchScope::leave();
    return true;
  }
  static void handle(const void* /*frame*/, std::uint64_t /*handle*/) {
    LaunchScope::leave();
    if (has_simulated_gpu()) end_tracked_write(true);
    notify_end(Span::kernel);
  }
};

struct FenceHandler {
  [[gnu::always_inline]] static bool try_fast_path(const void* frame, const char* label, std::uint32_t device_id,
                                                   std::uint64_t* /*handle*/) {
    return take_fast_path<&ThreadLog::repeat_fence>(frame, label, device_id);
  }
  static void handle(const void* frame, const char* label, std::uint32_t device_id, std::uint64_t* /*handle*/) {
    notify<fence_channel, &Observer::fence>(frame, label, device_id);
  }
};

struct FenceEndHandler : EndHandler {
  static void handle(const void* /*frame*/, std::uint64_t /*handle*/) { notify_end(Span::fence); }
};

struct CopyHandler {
  template <class SpaceHandle>
  [[gnu::always_inline]] static bool try_fast_path(const void* frame, const SpaceHandle& to_space, const char* to_label,
                                                   const void* to, const SpaceHandle& from_space,
                                                   const char* from_label, const void* from, std::uint64_t bytes) {
    return take_fast_path<&ThreadLog::repeat_copy>(frame, memory_of(to_space, to_label, to),
                                                   memory_of(from_space, from_label, from),
                                                   static_cast<std::int64_t>(bytes));
  }
  template <class SpaceHandle>
  static void handle(const void* frame, const SpaceHandle& to_space, const char* to_label, const void* to,
                     const SpaceHandle& from_space, const char* from_label, const void* from, std::uint64_t bytes) {
    notify<copy_channel, &Observer::copy>(frame, memory_of(to_space, to_label, to),
                                          memory_of(from_space, from_label, from), static_cast<std::int64_t>(bytes));
  }
};

struct CopyEndHandler : EndHandler {
  static void handle(const void* /*frame*/) {
    if (has_simulated_gpu()) end_tracked_write(false);
    notify_end(Span::copy);
  }
};

struct AllocationHandler : WithoutFastPath {
  template <class SpaceHandle>
  static void handle(const void* frame, const SpaceHandle& space, const char* label, const void* address,
                     std::uint64_t bytes) {
    notify<memory_channel, &Observer::allocate>(frame, memory_of(space, label, address),
                                                static_cast<std::int64_t>(bytes));
  }
};

struct DeallocationHandler : WithoutFastPath {
  template <class SpaceHandle>
  static void handle(const void* frame, const SpaceHandle& /*space*/, const char* /*label*/, const void* address,
                     std::uint64_t bytes) {
    notify<memory_channel, &Observer::deallocate>(frame, address, static_cast<std::int64_t>(bytes));
  }
};

struct PushHandler {
  [[gnu::always_inline]] static bool try_fast_path(const void* frame, const char* label) {
    return take_fast_path<&ThreadLog::repeat_push>(frame, label);
  }
  static void handle(const void* frame, const char* label) {
    begin_host_section();
    notify<region_channel, &Observer::push_region>(frame, label);
  }
};

struct PopHandler {
  [[gnu::always_inline]] static bool try_fast_path(const void* frame) {
    return take_fast_path<&ThreadLog::repeat_pop>(frame);
  }
  static void handle(const void* frame) {
    begin_host_section();
    notify<region_channel, &Observer::pop_region>(frame);
  }
};

struct MarkHandler : WithoutFastPath {
  static void handle(const void* frame, const char* label) {
    begin_host_section();
    notify<mark_channel, &Observer::mark>(frame, label);
  }
};

}  // namespace kbudget::detail
