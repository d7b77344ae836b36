// Built only with a GPU backend. Kokkos cannot start without a device, so this has a main of its own.

#include <cstdio>
#include <filesystem>

#include "support/gpu_scenarios.hpp"

TEST(Gpu, CountsWhatTheSimulatedGpuCounts) { gpu_scenarios::expect_counts_of_a_gpu(); }

int main(int argc, char** argv) {
  ::testing::InitGoogleTest(&argc, argv);
  const auto exists = [](const char* driver) { return std::filesystem::exists(driver); };
  if (!exists("/dev/nvidiactl") && !exists("/dev/kfd") && !exists("/dev/dri")) {
    std::puts("SKIPPED: this machine has no GPU");
    return 0;
  }
  const Kokkos::ScopeGuard kokkos(argc, argv);
  return RUN_ALL_TESTS();
}
