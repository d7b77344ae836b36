#include "kokkos/hooks.hpp"

#include <Kokkos_Core.hpp>
#include <cstdint>
#include <cstring>
#include <utility>

#include "counting/callback_keeper.hpp"
#include "counting/callbacks.hpp"
#include "util/at_exit.hpp"

#pragma weak kbudget_callback_keepers

#if KOKKOS_VERSION < 40000
#error "kbudget needs Kokkos 4.0 or later"
#endif

namespace kbudget::detail {
namespace {

namespace tools = Kokkos::Tools::Experimental;
using Slots = tools::EventSet;
using Hooks = Callbacks<Slots, Kokkos::Tools::SpaceHandle>;

struct State {
  tools::ToolSettings* settings = nullptr;  ///< Unknown if a loaded tool or nobody was asked for them.
  tools::requestToolSettingsFunction earlier_request = nullptr;
  bool installed = false;
  bool next_wants_fences = false;
  Slots taken{};        ///< kbudget's callback in each slot that it has taken.
  Slots handed_back{};  ///< The same, while the program changes a callback.
};

State state;

// The counter's own calls are intercepted like the program's.
thread_local bool is_own_call = false;

template <class Call>
auto as_own(const Call& call) {
  const AtExit restore([before = std::exchange(is_own_call, true)] { is_own_call = before; });
  return call();
}

Slots get_slots() { return as_own(tools::get_callbacks); }

void set_slots(const Slots& slots) {
  as_own([&] { tools::set_callbacks(slots); });
}

Slots without_hooks(Slots slots) {
  Hooks::for_each([&](auto slot, auto callback, auto&&... /*rest*/) {
    if (slots.*slot == callback) slots.*slot = Hooks::next.*slot;
  });
  return slots;
}

void hide_hooks(CallbackTable& table) {
  static_assert(sizeof(Slots) == sizeof(CallbackTable));
  if (is_own_call || !state.installed) return;
  Slots slots;
  std::memcpy(&slots, static_cast<const void*>(table.data()), sizeof(slots));
  Slots shown = without_hooks(slots);
  if (shown.begin_deep_copy == nullptr) shown.begin_deep_copy = slots.begin_deep_copy;
  if (shown.end_deep_copy == nullptr) shown.end_deep_copy = slots.end_deep_copy;
  std::memcpy(static_cast<void*>(table.data()), &shown, sizeof(shown));
}

void hand_hooks_back() {
  if (is_own_call || !state.installed) return;
  state.handed_back = get_slots();
  set_slots(without_hooks(state.handed_back));
}

void take_hooks_again() {
  if (is_own_call || !state.installed) return;
  Slots slots = get_slots();
  Hooks::for_each([&](auto slot, auto callback, auto&&... /*rest*/) {
    if (state.handed_back.*slot != callback) return;
    const auto given = std::exchange(slots.*slot, callback);
    Hooks::next.*slot = given == callback ? nullptr : given;
  });
  set_slots(slots);
}

// On the simulated GPU, the callbacks that a program sets while it is counted come after the counter's.
void keep_hooks() {
  static CallbackKeeper keeper{hand_hooks_back, take_hooks_again, hide_hooks};
  static bool is_known = false;
  if (&kbudget_callback_keepers != nullptr && !std::exchange(is_known, true))
    keeper.older = std::exchange(*kbudget_callback_keepers(), &keeper);
}

void take_over_fencing() {
  if (state.settings == nullptr) return;
  state.next_wants_fences = state.settings->requires_global_fencing;
  state.settings->requires_global_fencing = false;
}

// Without libdl Kokkos never asks and never fences, and a callback left waiting would make it label every kernel.
#ifdef KOKKOS_ENABLE_LIBDL

// Kokkos asks once, while it starts. Keeping the pointer is the only way to turn its tool fences off later.
void keep_settings(std::uint32_t count, tools::ToolSettings* settings) {
  tools::set_request_tool_settings_callback(state.earlier_request);
  if (state.earlier_request != nullptr) state.earlier_request(count, settings);
  state.settings = settings;
  if (state.installed) take_over_fencing();
}

// NOLINTNEXTLINE(bugprone-throwing-static-initialization)
[[maybe_unused]] const bool asked_for_settings = []() noexcept {
  if (Kokkos::is_initialized()) return false;
  state.earlier_request = tools::get_callbacks().request_tool_settings;
  tools::set_request_tool_settings_callback(keep_settings);
  return true;
}();

#endif

}  // namespace

void install_hooks(bool timed, bool fenced) {
  if (!state.installed) {
    Hooks::tool_fence = [] { Kokkos::fence("Kokkos::Tools::invoke_kokkosp_callback: Kokkos Profile Tool Fence"); };
    Hooks::next_wants_fences = &state.next_wants_fences;
    take_over_fencing();
    keep_hooks();
    state.installed = true;
  }
  Hooks::fence_for_timing = fenced;
  Slots slots = get_slots();
  bool changed = false;
  Hooks::for_each([&](auto slot, auto callback, Channel channel, const char* /*name*/) {
    const bool owes_fence = slots.*slot != nullptr && state.next_wants_fences;
    if (channel == end_channel && !timed && !has_simulated_gpu() && !owes_fence && state.taken.*slot == nullptr) return;
    state.taken.*slot = callback;
    if (slots.*slot == callback) return;
    Hooks::next.*slot = slots.*slot;
    slots.*slot = callback;
    changed = true;
  });
  Hooks::apply_settings(timed);
  if (changed) set_slots(slots);
}

void remove_hooks() {
  if (!state.installed) return;
  set_slots(without_hooks(get_slots()));
  if (state.settings != nullptr) state.settings->requires_global_fencing = state.next_wants_fences;
  state.next_wants_fences = false;
  Hooks::fence_for_timing = false;
  state.taken = {};
  state.installed = false;
}

std::vector<std::string> replaced_callbacks(unsigned channels) {
  const Slots slots = get_slots();
  std::vector<std::string> names;
  Hooks::for_each([&](auto slot, auto callback, Channel channel, const char* name) {
    if (state.taken.*slot != nullptr && slots.*slot != callback && (channels & (1U << channel)) != 0)
      names.emplace_back(name);
  });
  return names;
}

}  // namespace kbudget::detail
