#include "tool/next_tool.hpp"

#include <dlfcn.h>

#include <cstdio>
#include <type_traits>

#include "core/environment.hpp"

namespace kbudget::detail {
namespace {

void* library = nullptr;

void* open_next(int position) {
  const std::vector<std::string> paths = split(environment("KOKKOS_TOOLS_LIBS"), ';');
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
  find(slots.begin_parallel_for, "kokkosp_begin_parallel_for");
  find(slots.begin_parallel_reduce, "kokkosp_begin_parallel_reduce");
  find(slots.begin_parallel_scan, "kokkosp_begin_parallel_scan");
  find(slots.begin_fence, "kokkosp_begin_fence");
  find(slots.end_parallel_for, "kokkosp_end_parallel_for");
  find(slots.end_parallel_reduce, "kokkosp_end_parallel_reduce");
  find(slots.end_parallel_scan, "kokkosp_end_parallel_scan");
  find(slots.end_fence, "kokkosp_end_fence");
  find(slots.allocate_data, "kokkosp_allocate_data");
  find(slots.deallocate_data, "kokkosp_deallocate_data");
  find(slots.begin_deep_copy, "kokkosp_begin_deep_copy");
  find(slots.end_deep_copy, "kokkosp_end_deep_copy");
  find(slots.push_region, "kokkosp_push_profile_region");
  find(slots.pop_region, "kokkosp_pop_profile_region");
  find(slots.profile_event, "kokkosp_profile_event");
  return slots;
}

void* next_tool_symbol(const char* name) { return library == nullptr ? nullptr : dlsym(library, name); }

}  // namespace kbudget::detail
