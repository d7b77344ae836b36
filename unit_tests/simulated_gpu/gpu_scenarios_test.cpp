#include "support/gpu_scenarios.hpp"

#include <type_traits>

static_assert(std::is_same_v<gpu_scenarios::Device, kbudget::SimulatedGPU>);

TEST(GpuScenarios, CountAsOnARealGpu) { gpu_scenarios::expect_counts_of_a_gpu(); }
