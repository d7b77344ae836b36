// The tool that gets each event after kbudget's: another library, or callbacks that the program has set.
#pragma once

#include "tool/interface.hpp"

namespace kbudget::detail {

/// Loads the library after the one at `position` in `KOKKOS_TOOLS_LIBS`, and returns whether there is one.
/// Like Kokkos, it prints an error and goes on if the library cannot be loaded.
bool load_next_tool(int position);

/// Null if there is no next tool, or it lacks the symbol.
void* next_tool_symbol(const char* name);
/// Takes the place of the library's.
void set_next_tool_symbol(const char* name, void* callback);
/// Its callbacks for the events that kbudget counts.
ToolSlots next_tool_slots();

template <class... Arguments>
void call_next_tool(const char* name, Arguments... arguments) {
  if (void* symbol = next_tool_symbol(name)) reinterpret_cast<void (*)(Arguments...)>(symbol)(arguments...);
}

}  // namespace kbudget::detail
