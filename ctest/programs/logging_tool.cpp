// Another Kokkos tool, which prints what reaches it. Like most, it leaves Kokkos' tool fences on.

#include <cinttypes>
#include <cstdint>
#include <cstdio>

// NOLINTBEGIN(misc-use-internal-linkage)
extern "C" {

void kokkosp_init_library(int position, std::uint64_t /*version*/, std::uint32_t /*count*/, void* /*devices*/) {
  std::fprintf(stderr, "logger at %d\n", position);
}

void kokkosp_begin_parallel_for(const char* label, std::uint32_t /*device*/, std::uint64_t* handle) {
  static std::uint64_t next = 40;
  *handle = ++next;
  std::printf("kernel %s\n", label);
}

void kokkosp_end_parallel_for(std::uint64_t handle) { std::printf("end %" PRIu64 "\n", handle); }
void kokkosp_begin_fence(const char* label, std::uint32_t /*device*/, std::uint64_t* /*handle*/) {
  std::printf("fence %.14s\n", label);
}
void kokkosp_push_profile_region(const char* label) { std::printf("push %s\n", label); }
void kokkosp_pop_profile_region() { std::puts("pop"); }
void kokkosp_create_profile_section(const char* name, std::uint32_t* /*id*/) { std::printf("section %s\n", name); }
void kokkosp_finalize_library() { std::puts("finalize"); }
}
// NOLINTEND(misc-use-internal-linkage)
