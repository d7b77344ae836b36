// The table in which Kokkos keeps its callbacks, as the loaded tool sees and shares it.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "counting/callback_keeper.hpp"

namespace kbudget::detail {

/// A copy of the table, if Kokkos' function for that can be found.
std::optional<CallbackTable> ask_for_callbacks();

/// Makes the callbacks that the program had set before Kokkos loaded the tool those of the next tool.
void keep_earlier_callbacks(const CallbackTable& earlier);

/// Finds the table, which lies near Kokkos' `settings` and starts with these two callbacks of the tool. From then on
/// the callbacks that the program sets become those of the next tool, where its calls can be intercepted, and
/// `on_change` is called.
void share_slots(const void* settings, const void* init, const void* finalize, void (*on_change)());
void stop_sharing_slots();

/// Those of the tool's `callbacks` that are not in their slots, by name. None if the table was not found.
std::optional<std::vector<std::string>> find_replaced(const std::vector<void*>& callbacks);

}  // namespace kbudget::detail
