// The expected counts are those of the CUDA backend of Kokkos 4.5.01.

#include "simulated_gpu/support.hpp"

namespace {

using kbudget::allocations;
using kbudget::copies;
using kbudget::fences;
using kbudget::kernels;
using kbudget::measure;
using OnHost = Kokkos::View<int*, Kokkos::HostSpace>;

static_assert(std::is_same_v<Gpu, kbudget::SimulatedGPU> && KBUDGET_SIMULATED_GPU);
static_assert(std::is_same_v<Kokkos::View<int**>::array_layout, Kokkos::LayoutLeft>);
static_assert(Kokkos::SpaceAccessibility<Kokkos::HostSpace, Gpu::memory_space>::accessible == 0);
static_assert(Kokkos::SpaceAccessibility<Gpu, Kokkos::HostSpace>::accessible == 0);

/// Transfers, global fences, fences of the GPU's instances, and kernels on the GPU.
using Cost = std::array<std::int64_t, 4>;

template <class Work>
Cost cost_of(const Work& work) {
  const kbudget::Counts counts = measure(work);
  return {counts[copies().cross_space()], counts[fences().global()], counts[fences().instance().on("SimulatedGPU")],
          counts[kernels().on("SimulatedGPU")]};
}

class Events : public ::testing::Test {
 protected:
  Gpu gpu;
  Ints device{"device", 100};
  OnHost host{"host", 100};
};

TEST_F(Events, OfAllocations) {
  Ints made;
  EXPECT_EQ(cost_of([&] { made = Ints("made", 9); }), (Cost{0, 0, 2, 1}));
  EXPECT_EQ(cost_of([&] { made = {}; }), (Cost{0, 0, 0, 0}));
  EXPECT_EQ(cost_of([&] { made = Ints(Kokkos::view_alloc(Kokkos::WithoutInitializing, "made"), 9); }),
            (Cost{0, 0, 1, 0}));
  EXPECT_EQ(cost_of([&] { made = Ints(Kokkos::view_alloc(gpu, "made"), 9); }), (Cost{0, 0, 0, 1}));
}

TEST_F(Events, OfSharedAndPinnedMemory) {
  const auto counts = measure([] {
    const Kokkos::View<int*, Kokkos::SharedSpace> shared("shared", 2);
    const Kokkos::View<int*, Kokkos::SharedHostPinnedSpace> pinned("pinned", 4);
  });
  KBUDGET_EXPECT(counts, allocations().to("SimulatedGPUShared").bytes() == 8,
                 allocations().to("SimulatedGPUPinned").bytes() == 16, fences().global().on("SimulatedGPU") == 4,
                 fences().user() == 0);
}

TEST_F(Events, OfCopies) {
  EXPECT_EQ(cost_of([&] { Kokkos::deep_copy(device, host); }), (Cost{1, 2, 0, 0}));
  EXPECT_EQ(cost_of([&] { Kokkos::deep_copy(gpu, host, device); }), (Cost{1, 0, 0, 0}));
  EXPECT_EQ(cost_of([&] { Kokkos::deep_copy(device, 0); }), (Cost{0, 2, 0, 0}));
  EXPECT_EQ(cost_of([&] { Kokkos::deep_copy(gpu, device, 1); }), (Cost{0, 0, 0, 1}));
  KBUDGET_EXPECT(measure([&] { Kokkos::deep_copy(Kokkos::create_mirror_view(device), device); }),
                 copies().from("SimulatedGPU").to("Host").bytes() == 400);
}

TEST_F(Events, OfReductionsAndScans) {
  const auto add = KOKKOS_LAMBDA(int i, int& sum) { sum += i; };
  const auto scan = KOKKOS_LAMBDA(int i, int& sum, bool) { sum += i; };
  int scalar = 0;
  EXPECT_EQ(cost_of([&] { Kokkos::parallel_reduce(9, add, scalar); }), (Cost{0, 0, 2, 1}));
  EXPECT_EQ(cost_of([&] { Kokkos::parallel_reduce(9, add, Kokkos::subview(host, 0)); }), (Cost{0, 0, 1, 1}));
  EXPECT_EQ(cost_of([&] { Kokkos::parallel_reduce(9, add, Kokkos::subview(device, 0)); }), (Cost{0, 0, 0, 1}));
  EXPECT_EQ(cost_of([&] { Kokkos::parallel_scan(9, scan); }), (Cost{0, 0, 0, 1}));
  EXPECT_EQ(cost_of([&] { Kokkos::parallel_scan(9, scan, scalar); }), (Cost{0, 0, 1, 1}));
}

TEST_F(Events, TellInstancesApart) {
  const auto parts = Kokkos::Experimental::partition_space(gpu, 1, 1);
  EXPECT_NE(parts[0], parts[1]);
  EXPECT_NE(parts[0], gpu);
  const auto counts = measure([&] {
    Kokkos::parallel_for(Kokkos::RangePolicy<>(parts[0], 0, 1), KOKKOS_LAMBDA(int){});
    parts[1].fence();
    parts[0].fence();
  });
  KBUDGET_EXPECT(counts, kernels().on(parts[0]) == 1, kernels().on(gpu) == 0, fences().user().on(parts[1]) == 1);
}

TEST_F(Events, OfTheBackendsOwnBuffers) {
  std::vector<Gpu> parts;
  KBUDGET_EXPECT(measure([&] { parts = Kokkos::Experimental::partition_space(gpu, std::vector{1}); }),
                 allocations() == 3);
  const auto launch_with_scratch = [&](int bytes) {
    return measure([&] {
      Kokkos::parallel_for(Kokkos::TeamPolicy<>(parts[0], 8, 1).set_scratch_size(1, Kokkos::PerTeam(bytes)),
                           KOKKOS_LAMBDA(const Kokkos::TeamPolicy<>::member_type&){});
    });
  };
  KBUDGET_EXPECT(launch_with_scratch(1000), allocations().bytes() == 8000);
  KBUDGET_EXPECT(launch_with_scratch(500), allocations() == 0);
}

}  // namespace
