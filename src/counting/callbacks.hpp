#pragma once

#include <atomic>
#include <cstdint>

#include "counting/callback_handlers.hpp"
#include "counting/callback_list.hpp"
#include "util/at_exit.hpp"

namespace kbudget::detail {

/// For callbacks that nobody else watches.
struct NoMonitor {
  template <Callback Called>
  static void watch() {}
  template <Callback Called, class... Arguments>
  static bool admits(const Arguments&... /*arguments*/) {
    return true;
  }
};

/// The functions that Kokkos calls. Each tells the observers and then the tool that had its slot before.
///
/// `EventSet` and `SpaceHandle` are Kokkos' types in the library, and look-alikes in the loadable tool.
template <class EventSet, class SpaceHandle, class Monitor = NoMonitor>
class Callbacks {
 public:
  static inline EventSet next{};
  /// Issues a global fence that is not counted.
  static inline void (*tool_fence)() = nullptr;
  /// Kokkos has one switch that fences before every kernel and region callback. kbudget turns it off, so that its own
  /// callbacks add no fence, and stands in for it before those of a tool that wanted it on.
  static inline const bool* next_wants_fences = nullptr;
  static inline std::atomic<bool> fence_for_timing{false};

  // NOLINTBEGIN(bugprone-macro-parentheses)
#define KBUDGET_DEFINE_CALLBACK(slot, symbol, channel, handler, fenced, parameters, arguments) \
  template <class... Arguments>                                                                \
  [[gnu::always_inline]] static void on_##slot(const Arguments&... values) {                   \
    deliver<Callback::slot, &EventSet::slot, handler, Fenced::fenced>(values...);              \
  }                                                                                            \
  static void slot parameters { on_##slot arguments; }
  KBUDGET_FOR_EACH_CALLBACK(KBUDGET_DEFINE_CALLBACK)
#undef KBUDGET_DEFINE_CALLBACK

  /// Calls `visit(slot, callback, channel, name)` for each.
  template <class Visit>
  static void for_each(const Visit& visit) {
#define KBUDGET_VISIT_CALLBACK(slot, symbol, channel, ...) visit(&EventSet::slot, &slot, channel, #slot);
    KBUDGET_FOR_EACH_CALLBACK(KBUDGET_VISIT_CALLBACK)
#undef KBUDGET_VISIT_CALLBACK
  }
  // NOLINTEND(bugprone-macro-parentheses)

  /// Call it after a change to `next`, or to whether an observer wants the ends of events.
  static void apply_settings(bool wants_ends) {
    bool has_extra_work = wants_ends || has_simulated_gpu();
    for_each([&](auto slot, auto&&... /*rest*/) { has_extra_work |= next.*slot != nullptr; });
    allow_fast_paths(!has_extra_work);
  }

 private:
  /// Whether Kokkos' switch would put a fence before the callback.
  enum class Fenced : std::uint8_t { no, yes };

  template <Callback Called, auto Slot, class Handler, Fenced IsFenced, class... Arguments>
  [[gnu::always_inline]] static void deliver(const Arguments&... arguments) {
    Monitor::template watch<Called>();
    if (!Handler::try_fast_path(StackCache::own_frame(), arguments...)) {
      deliver_in_full<Called, Slot, Handler, IsFenced>(StackCache::own_frame(), arguments...);
      StackCache::keep_own_frame();
    }
  }

  template <Callback Called, auto Slot, class Handler, Fenced IsFenced, class... Arguments>
  [[gnu::noinline]] static void deliver_in_full(const void* frame, Arguments... arguments) {
    // The next tool may have wrapped this very callback while an earlier counter ran, and would call it for ever.
    static thread_local bool forwarding = false;
    const auto next_callback = next.*Slot;
    if (!Monitor::template admits<Called>(arguments...) || (next_callback != nullptr && forwarding)) return;
    const bool fences_for_next = next_callback != nullptr && next_wants_fences != nullptr && *next_wants_fences;
    if (IsFenced == Fenced::yes && (fence_for_timing || fences_for_next)) tool_fence();
    Handler::handle(frame, arguments...);
    if (next_callback == nullptr) return;
    forwarding = true;
    const AtExit done([] { forwarding = false; });
    next_callback(arguments...);
  }
};

}  // namespace kbudget::detail
