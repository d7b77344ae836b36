#pragma once

#include <cstdint>

#include "record/launch_scope.hpp"
#include "record/repeated_events.hpp"
#include "record/tracking_events.hpp"

// Each passes on the arguments of one sort of callback. `tell` reaches the memory tracking and all observers.
// `tell_briefly` comes first, and returns whether a short cut has done all that the callback must do.

namespace kbudget::detail {

template <class SpaceHandle>
Memory memory_of(const SpaceHandle& space, const char* label, const void* address) {
  static_assert(sizeof(space.name) == Memory::longest_space_name + 1);
  return {space.name, label, address};
}

inline void begin_host_section() {
  if (has_simulated_gpu()) kbudget_tracking()->begin_host_section();
}

struct WithoutShortCut {
  template <class... Arguments>
  static bool tell_briefly(const Arguments&... /*arguments*/) {
    return false;
  }
};

/// The ends of events matter only while there are no short cuts.
struct EndTeller {
  template <class... Arguments>
  static bool tell_briefly(const Arguments&... /*arguments*/) {
    return are_short_cuts_allowed();
  }
};

struct KernelTeller {
  [[gnu::always_inline]] static bool tell_briefly(const void* frame, const char* label, std::uint32_t device_id,
                                                  std::uint64_t* /*handle*/) {
    if (!take_short_cut<&ThreadLog::repeat_kernel>(frame, label, device_id)) return false;
    LaunchScope::enter(device_id);
    return true;
  }
  static void tell(const void* frame, const char* label, std::uint32_t device_id, std::uint64_t* /*handle*/) {
    LaunchScope::enter(device_id);
    if (has_simulated_gpu()) kbudget_tracking()->name_kernel(label);
    notify<kernel_channel, &Observer::kernel>(frame, label, device_id);
  }
};

struct KernelEndTeller {
  static bool tell_briefly(const void* /*frame*/, std::uint64_t /*handle*/) {
    if (!are_short_cuts_allowed()) return false;
    LaunchScope::leave();
    return true;
  }
  static void tell(const void* /*frame*/, std::uint64_t /*handle*/) {
    LaunchScope::leave();
    if (has_simulated_gpu()) end_tracked_write(true);
    notify_end(Span::kernel);
  }
};

struct FenceTeller {
  [[gnu::always_inline]] static bool tell_briefly(const void* frame, const char* label, std::uint32_t device_id,
                                                  std::uint64_t* /*handle*/) {
    return take_short_cut<&ThreadLog::repeat_fence>(frame, label, device_id);
  }
  static void tell(const void* frame, const char* label, std::uint32_t device_id, std::uint64_t* /*handle*/) {
    notify<fence_channel, &Observer::fence>(frame, label, device_id);
  }
};

struct FenceEndTeller : EndTeller {
  static void tell(const void* /*frame*/, std::uint64_t /*handle*/) { notify_end(Span::fence); }
};

struct CopyTeller {
  template <class SpaceHandle>
  [[gnu::always_inline]] static bool tell_briefly(const void* frame, const SpaceHandle& to_space, const char* to_label,
                                                  const void* to, const SpaceHandle& from_space, const char* from_label,
                                                  const void* from, std::uint64_t bytes) {
    return take_short_cut<&ThreadLog::repeat_copy>(frame, memory_of(to_space, to_label, to),
                                                   memory_of(from_space, from_label, from),
                                                   static_cast<std::int64_t>(bytes));
  }
  template <class SpaceHandle>
  static void tell(const void* frame, const SpaceHandle& to_space, const char* to_label, const void* to,
                   const SpaceHandle& from_space, const char* from_label, const void* from, std::uint64_t bytes) {
    notify<copy_channel, &Observer::copy>(frame, memory_of(to_space, to_label, to),
                                          memory_of(from_space, from_label, from), static_cast<std::int64_t>(bytes));
  }
};

struct CopyEndTeller : EndTeller {
  static void tell(const void* /*frame*/) {
    if (has_simulated_gpu()) end_tracked_write(false);
    notify_end(Span::copy);
  }
};

struct AllocationTeller : WithoutShortCut {
  template <class SpaceHandle>
  static void tell(const void* frame, const SpaceHandle& space, const char* label, const void* address,
                   std::uint64_t bytes) {
    notify<memory_channel, &Observer::allocate>(frame, memory_of(space, label, address),
                                                static_cast<std::int64_t>(bytes));
  }
};

struct DeallocationTeller : WithoutShortCut {
  template <class SpaceHandle>
  static void tell(const void* frame, const SpaceHandle& /*space*/, const char* /*label*/, const void* address,
                   std::uint64_t bytes) {
    notify<memory_channel, &Observer::deallocate>(frame, address, static_cast<std::int64_t>(bytes));
  }
};

struct PushTeller {
  [[gnu::always_inline]] static bool tell_briefly(const void* frame, const char* label) {
    return take_short_cut<&ThreadLog::repeat_push>(frame, label);
  }
  static void tell(const void* frame, const char* label) {
    begin_host_section();
    notify<region_channel, &Observer::push_region>(frame, label);
  }
};

struct PopTeller {
  [[gnu::always_inline]] static bool tell_briefly(const void* frame) {
    return take_short_cut<&ThreadLog::repeat_pop>(frame);
  }
  static void tell(const void* frame) {
    begin_host_section();
    notify<region_channel, &Observer::pop_region>(frame);
  }
};

struct MarkTeller : WithoutShortCut {
  static void tell(const void* frame, const char* label) {
    begin_host_section();
    notify<mark_channel, &Observer::mark>(frame, label);
  }
};

}  // namespace kbudget::detail
