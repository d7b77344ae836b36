// Loads a tool as Kokkos 3.4 does, which never reports a fence.

#include <dlfcn.h>

#include <cstdint>
#include <cstdlib>

int main() {
  void* tool = dlopen(std::getenv("KOKKOS_TOOLS_LIBS"), RTLD_NOW);
  if (tool == nullptr) return 1;
  reinterpret_cast<void (*)(int, std::uint64_t, std::uint32_t, void*)>(dlsym(tool, "kokkosp_init_library"))(0, 20210225,
                                                                                                            0, nullptr);
  reinterpret_cast<void (*)()>(dlsym(tool, "kokkosp_finalize_library"))();
}
