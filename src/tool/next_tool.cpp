#include "tool/next_tool.hpp"

#include <dlfcn.h>

#include <cstdio>
#include <map>
#include <type_traits>

#include "util/environment.hpp"

namespace kbudget::detail {
namespace {

void* library = nullptr;

// Never destroyed: an exit handler may finalize Kokkos.
std::map<std::string, void*, std::less<>>& set_by_program() {
  static auto* const callbacks = new std::map<std::string, void*, std::less<>>;
  return *callbacks;
}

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

bool load_next_tool(int position) {
  library = open_next(position);
  return library != nullptr;
}

ToolSlots next_tool_slots() {
  ToolSlots found{};
  const auto find = [](auto& slot, const char* name) {
    slot = reinterpret_cast<std::decay_t<decltype(slot)>>(next_tool_symbol(name));
  };
#define KBUDGET_FIND_CALLBACK(slot, symbol, ...) find(found.slot, "kokkosp_" #symbol);
  KBUDGET_FOR_EACH_CALLBACK(KBUDGET_FIND_CALLBACK)
#undef KBUDGET_FIND_CALLBACK
  return found;
}

void* next_tool_symbol(const char* name) {
  if (const auto found = set_by_program().find(name); found != set_by_program().end()) return found->second;
  return library == nullptr ? nullptr : dlsym(library, name);
}

void set_next_tool_symbol(const char* name, void* callback) { set_by_program()[name] = callback; }

}  // namespace kbudget::detail
