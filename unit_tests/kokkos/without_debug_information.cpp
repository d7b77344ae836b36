#include "kokkos/without_debug_information.hpp"

#include <Kokkos_Core.hpp>
#include <thread>

namespace {
void helper() { Kokkos::fence("helped"); }
}  // namespace

void archive::fence() { Kokkos::fence("archived"); }

void archive::fence_on_new_thread() { std::thread(fence).join(); }

void Kokkos::fence_through_helper() { helper(); }

void Kokkos::fence_from_depth(int frames) {  // NOLINT(misc-no-recursion)
  if (frames == 0) {
    fence("deep");
  } else {
    fence_from_depth(frames - 1);
  }
}
