#pragma once

#include "tool/interface.hpp"

namespace kbudget::detail {

/// Loads the library after the one at `position` in `KOKKOS_TOOLS_LIBS`, if there is one, and returns its callbacks.
/// Like Kokkos, it prints an error and goes on if the library cannot be loaded.
ToolSlots load_next_tool(int position);

/// Null if there is no next tool, or it lacks the symbol.
void* next_tool_symbol(const char* name);

template <class... Arguments>
void call_next_tool(const char* name, Arguments... arguments) {
  if (void* symbol = next_tool_symbol(name)) reinterpret_cast<void (*)(Arguments...)>(symbol)(arguments...);
}

}  // namespace kbudget::detail
