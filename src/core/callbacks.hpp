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
    fence_if_asked<Slot>();
    deliver<Slot>([&] { notify<kernel_channel, &Observer::kernel>(label, device_id); }, label, device_id, handle);
  }

  template <auto Slot>
  static void end_kernel(std::uint64_t handle) {
    fence_if_asked<Slot>();
    deliver<Slot>([] { notify_end(Span::kernel); }, handle);
  }

  static void begin_fence(const char* label, std::uint32_t device_id, std::uint64_t* handle) {
    deliver<&EventSet::begin_fence>([&] { notify<fence_channel, &Observer::fence>(label, device_id); }, label,
                                    device_id, handle);
  }

  static void end_fence(std::uint64_t handle) {
    deliver<&EventSet::end_fence>([] { notify_end(Span::fence); }, handle);
  }

  static void begin_deep_copy(SpaceHandle to_space, const char* to_label, const void* to, SpaceHandle from_space,
                              const char* from_label, const void* from, std::uint64_t bytes) {
    const auto tell = [&] {
      notify<copy_channel, &Observer::copy>(memory(to_space, to_label, to), memory(from_space, from_label, from),
                                            static_cast<std::int64_t>(bytes));
    };
    deliver<&EventSet::begin_deep_copy>(tell, to_space, to_label, to, from_space, from_label, from, bytes);
  }

  static void end_deep_copy() {
    deliver<&EventSet::end_deep_copy>([] { notify_end(Span::copy); });
  }

  static void allocate_data(SpaceHandle space, const char* label, const void* address, std::uint64_t bytes) {
    const auto tell = [&] {
      notify<memory_channel, &Observer::allocate>(memory(space, label, address), static_cast<std::int64_t>(bytes));
    };
    deliver<&EventSet::allocate_data>(tell, space, label, address, bytes);
  }

  static void deallocate_data(SpaceHandle space, const char* label, const void* address, std::uint64_t bytes) {
    const auto tell = [&] { notify<memory_channel, &Observer::deallocate>(address); };
    deliver<&EventSet::deallocate_data>(tell, space, label, address, bytes);
  }

  static void push_region(const char* label) {
    fence_if_asked<&EventSet::push_region>();
    deliver<&EventSet::push_region>([&] { notify<region_channel, &Observer::push_region>(label); }, label);
  }

  static void pop_region() {
    fence_if_asked<&EventSet::pop_region>();
    deliver<&EventSet::pop_region>([] { notify<region_channel, &Observer::pop_region>(); });
  }

  static void profile_event(const char* label) {
    deliver<&EventSet::profile_event>([&] { notify<mark_channel, &Observer::mark>(label); }, label);
  }

 private:
  template <auto Slot, class Tell, class... Arguments>
  [[gnu::always_inline]] static void deliver(const Tell& tell_listeners, const Arguments&... arguments) {
    if (next.*Slot == nullptr) {
      tell_listeners();
      return;
    }
    // The next tool may have wrapped this very callback while an earlier counter ran, and would call it for ever.
    static thread_local bool forwarding = false;
    if (forwarding) return;
    tell_listeners();
    forwarding = true;
    const AtExit done([] { forwarding = false; });
    (next.*Slot)(arguments...);
  }

  static Memory memory(const SpaceHandle& space, const char* label, const void* address) {
    // Kokkos never writes the last byte, and a name that reaches it has no terminator.
    return {{space.name, strnlen(space.name, sizeof(space.name) - 1)}, label, address};
  }

  template <auto Slot>
  static void fence_if_asked() {
    if (fence_for_timing.load(std::memory_order_relaxed) || (next.*Slot != nullptr && fence_for_next)) tool_fence();
  }
};

}  // namespace kbudget::detail
