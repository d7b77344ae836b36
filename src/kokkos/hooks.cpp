#include "kokkos/hooks.hpp"

#include <Kokkos_Core.hpp>
#include <cstdint>

#include "record/callbacks.hpp"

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
  Slots taken{};  ///< kbudget's callback in each slot that it has taken.
};

State state;

void take_over_fencing() {
  if (state.settings == nullptr) return;
  Hooks::fence_for_next = state.settings->requires_global_fencing;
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
    take_over_fencing();
    state.installed = true;
  }
  Hooks::fence_for_timing = fenced;
  Slots slots = tools::get_callbacks();
  bool changed = false;
  Hooks::for_each([&](auto slot, auto callback, Channel channel) {
    const bool owes_fence = slots.*slot != nullptr && Hooks::fence_for_next;
    if (channel == end_channel && !timed && !has_simulated_gpu() && !owes_fence && state.taken.*slot == nullptr) return;
    state.taken.*slot = callback;
    if (slots.*slot == callback) return;
    Hooks::next.*slot = slots.*slot;
    slots.*slot = callback;
    changed = true;
  });
  Hooks::apply_settings(timed);
  if (changed) tools::set_callbacks(slots);
}

void remove_hooks() {
  if (!state.installed) return;
  Slots slots = tools::get_callbacks();
  Hooks::for_each([&](auto slot, auto callback, Channel /*channel*/) {
    if (slots.*slot == callback) slots.*slot = Hooks::next.*slot;
  });
  tools::set_callbacks(slots);
  if (state.settings != nullptr) state.settings->requires_global_fencing = Hooks::fence_for_next;
  Hooks::fence_for_next = false;
  Hooks::fence_for_timing = false;
  state.taken = {};
  state.installed = false;
}

unsigned replaced_channels() {
  const Slots slots = tools::get_callbacks();
  unsigned replaced = 0;
  Hooks::for_each([&](auto slot, auto callback, Channel channel) {
    if (state.taken.*slot != nullptr && slots.*slot != callback) replaced |= 1U << channel;
  });
  return replaced;
}

}  // namespace kbudget::detail
