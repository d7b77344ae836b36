// Loads a tool as a static Kokkos does, which exports nothing, and then replaces its callback for allocations.

#include <dlfcn.h>

#include <array>
#include <cstdint>
#include <cstdlib>

namespace {

struct Actions {
  void (*fence)(std::uint32_t device);
  std::array<void*, 31> padding;
};

std::array<void*, 275> callbacks{};
std::array<bool, 256> settings{};
void* tool = nullptr;

template <class... Arguments>
void call(const char* name, Arguments... arguments) {
  reinterpret_cast<void (*)(Arguments...)>(dlsym(tool, name))(arguments...);
}

void fence(std::uint32_t /*device*/) {
  std::uint64_t handle = 0;
  call("kokkosp_begin_fence", "Kokkos::Tools::Experimental::Impl::tool_invoked_fence", 0U, &handle);
}

}  // namespace

int main() {
  tool = dlopen(std::getenv("KOKKOS_TOOLS_LIBS"), RTLD_NOW);
  if (tool == nullptr) return 1;
  callbacks = {dlsym(tool, "kokkosp_init_library"), dlsym(tool, "kokkosp_finalize_library"),
               dlsym(tool, "kokkosp_allocate_data")};
  call("kokkosp_init_library", 0, std::uint64_t{20240906}, 0U, static_cast<void*>(nullptr));
  call("kokkosp_request_tool_settings", 1U, settings.data());
  call("kokkosp_provide_tool_programming_interface", 1U, Actions{fence, {}});
  callbacks[2] = nullptr;
  // Through the table, so that the compiler keeps it.
  reinterpret_cast<void (*)()>(*static_cast<void* volatile*>(&callbacks[1]))();
}
