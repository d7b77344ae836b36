#pragma once

#include <atomic>
#include <cstdint>
#include <cstring>

#include "core/at_exit.hpp"
#include "core/listeners.hpp"

namespace kbudget::detail {

/// The functions that Kokkos calls. Each tells the listeners and then the tool that had its slot before.
///
/// `EventSet` and `SpaceHandle` are Kokkos' types in the library, and look-alikes in the loadable tool.
template <class EventSet, class SpaceHandle>
class Callbacks {
 public:
  static inline EventSet next{};
  /// Issues a global fence that is not counted.
  static inline void (*tool_fence)() = nullptr;
  /// Kokkos has one switch that fences before every kernel and region callback. kbudget turns it off, so that its own
  /// callbacks add no fence, and stands in for it before those of a tool that wanted it on.
  static inline bool fence_for_next = false;
  static inline std::atomic<bool> fence_for_timing{false};

  template <auto Slot>
  static void begin_kernel(const char* label, std::uint32_t device_id, std::uint64_t* handle) {
    deliver<Slot, tell_kernel, Fenced::yes>(label, device_id, handle);
  }

  template <auto Slot>
  static void end_kernel(std::uint64_t handle) {
    deliver<Slot, tell_end<Span::kernel, std::uint64_t>, Fenced::yes>(handle);
  }

  static void begin_fence(const char* label, std::uint32_t device_id, std::uint64_t* handle) {
    deliver<&EventSet::begin_fence, tell_fence>(label, device_id, handle);
  }

  static void end_fence(std::uint64_t handle) {
    deliver<&EventSet::end_fence, tell_end<Span::fence, std::uint64_t>>(handle);
  }

  static void begin_deep_copy(SpaceHandle to_space, const char* to_label, const void* to, SpaceHandle from_space,
                              const char* from_label, const void* from, std::uint64_t bytes) {
    deliver<&EventSet::begin_deep_copy, tell_copy>(to_space, to_label, to, from_space, from_label, from, bytes);
  }

  static void end_deep_copy() { deliver<&EventSet::end_deep_copy, tell_end<Span::copy>>(); }

  static void allocate_data(SpaceHandle space, const char* label, const void* address, std::uint64_t bytes) {
    deliver<&EventSet::allocate_data, tell_allocation>(space, label, address, bytes);
  }

  static void deallocate_data(SpaceHandle space, const char* label, const void* address, std::uint64_t bytes) {
    deliver<&EventSet::deallocate_data, tell_deallocation>(space, label, address, bytes);
  }

  static void push_region(const char* label) {
    deliver<&EventSet::push_region, notify<region_channel, &Observer::push_region, const char*>, Fenced::yes>(label);
  }

  static void pop_region() {
    deliver<&EventSet::pop_region, notify<region_channel, &Observer::pop_region>, Fenced::yes>();
  }

  static void profile_event(const char* label) {
    deliver<&EventSet::profile_event, notify<mark_channel, &Observer::mark, const char*>>(label);
  }

 private:
  /// Whether Kokkos' switch would put a fence before the callback.
  enum class Fenced : std::uint8_t { no, yes };

  template <auto Slot, auto Tell, Fenced IsFenced = Fenced::no, class... Arguments>
  [[gnu::always_inline]] static void deliver(const Arguments&... arguments) {
    if (next.*Slot != nullptr || (IsFenced == Fenced::yes && fence_for_timing.load(std::memory_order_relaxed))) {
      fence_and_forward<Slot, Tell, IsFenced>(arguments...);
    } else {
      Tell(arguments...);
    }
  }

  template <auto Slot, auto Tell, Fenced IsFenced, class... Arguments>
  [[gnu::noinline]] static void fence_and_forward(Arguments... arguments) {
    // The next tool may have wrapped this very callback while an earlier counter ran, and would call it for ever.
    static thread_local bool forwarding = false;
    if (forwarding) return;
    if (IsFenced == Fenced::yes && (fence_for_timing || fence_for_next)) tool_fence();
    Tell(arguments...);
    forwarding = true;
    const AtExit done([] { forwarding = false; });
    if (next.*Slot != nullptr) (next.*Slot)(arguments...);
  }

  static void tell_kernel(const char* label, std::uint32_t device_id, std::uint64_t* /*handle*/) {
    notify<kernel_channel, &Observer::kernel>(label, device_id);
  }

  static void tell_fence(const char* label, std::uint32_t device_id, std::uint64_t* /*handle*/) {
    notify<fence_channel, &Observer::fence>(label, device_id);
  }

  static void tell_copy(const SpaceHandle& to_space, const char* to_label, const void* to,
                        const SpaceHandle& from_space, const char* from_label, const void* from, std::uint64_t bytes) {
    notify<copy_channel, &Observer::copy>(memory(to_space, to_label, to), memory(from_space, from_label, from),
                                          static_cast<std::int64_t>(bytes));
  }

  static void tell_allocation(const SpaceHandle& space, const char* label, const void* address, std::uint64_t bytes) {
    notify<memory_channel, &Observer::allocate>(memory(space, label, address), static_cast<std::int64_t>(bytes));
  }

  static void tell_deallocation(const SpaceHandle& /*space*/, const char* /*label*/, const void* address,
                                std::uint64_t /*bytes*/) {
    notify<memory_channel, &Observer::deallocate>(address);
  }

  template <Span Ended, class... Handle>
  static void tell_end(Handle... /*handle*/) {
    notify_end(Ended);
  }

  static Memory memory(const SpaceHandle& space, const char* label, const void* address) {
    // Kokkos never writes the last byte, and a name that reaches it has no terminator.
    return {{space.name, strnlen(space.name, sizeof(space.name) - 1)}, label, address};
  }
};

}  // namespace kbudget::detail
