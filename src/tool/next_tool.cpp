#include "tool/next_tool.hpp"

#include <dlfcn.h>

#include <cstdio>
#include <type_traits>

#include "util/environment.hpp"

namespace kbudget::detail {
namespace {

void* library = nullptr;

void* open_next(int position) {
  std::vector<std::string> paths = split(environment("KOKKOS_TOOLS_LIBS"), ';');
  if (paths.empty()) paths = split(environment("KOKKOS_PROFILE_LIBRARY"), ';');  // Its older name.
  for (auto next = static_cast<std::size_t>(position) + 1; next < paths.size(); ++next) {
    // Another copy of kbudget would report this process twice.
    if (contains(paths[next], "libkbudget_tool")) continue;
    if (void* opened = dlopen(paths[next].c_str(), RTLD_NOW | RTLD_GLOBAL)) return opened;
    std::fprintf(stderr, "kbudget: cannot load the next tool: %s\n", dlerror());
  }
  return nullptr;
}

}  // namespace

ToolSlots load_next_tool(int position) {
  library = open_next(position);
  ToolSlots slots{};
  const auto find = [](auto& slot, const char* name) {
    slot = reinterpret_cast<std::decay_t<decltype(slot)>>(next_tool_symbol(name));
  };
#define KBUDGET_FIND_CALLBACK(slot, symbol, ...) find(slots.slot, "kokkosp_" #symbol);
  KBUDGET_FOR_EACH_CALLBACK(KBUDGET_FIND_CALLBACK)
#undef KBUDGET_FIND_CALLBACK
  return slots;
}

void* next_tool_symbol(const char* name) { return library == nullptr ? nullptr : dlsym(library, name); }

}  // namespace kbudget::detail
