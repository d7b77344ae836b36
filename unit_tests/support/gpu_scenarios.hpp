// What a real GPU and the simulated GPU must both count. No program can have both, so each is held to this one table.
// The counts are those that the CUDA backend of Kokkos 4.5.01 reports. Implied fences differ between backends, and
// are left out.
#pragma once

#include <Kokkos_Core.hpp>
#include <functional>
#include <vector>

#include "kbudget/gtest.hpp"

namespace gpu_scenarios {

using Device = Kokkos::DefaultExecutionSpace;
using Memory = Device::memory_space;
using Field = Kokkos::View<double*, Memory>;

struct EmptyKernel {
  KOKKOS_FUNCTION void operator()(int /*index*/) const {}
};

inline void there_and_back(const Field& field) {
  const auto mirror = Kokkos::create_mirror_view(field);
  Kokkos::deep_copy(field, 1.0);
  Kokkos::deep_copy(mirror, field);
  Kokkos::deep_copy(field, mirror);
  EXPECT_EQ(Kokkos::create_mirror_view_and_copy(Kokkos::HostSpace(), field)(0), 1.0);
}

inline void copy_to_managed_and_pinned(const Field& field) {
  const Kokkos::View<double*, Kokkos::SharedSpace> managed("managed", field.size());
  const Kokkos::View<double*, Kokkos::SharedHostPinnedSpace> pinned("pinned", field.size());
  Kokkos::deep_copy(managed, field);
  Kokkos::deep_copy(pinned, field);
}

inline void use_two_streams(const Device& first, const Device& second) {
  Kokkos::parallel_for("first", Kokkos::RangePolicy<Device>(first, 0, 4), EmptyKernel());
  Kokkos::parallel_for("second", Kokkos::RangePolicy<Device>(second, 0, 4), EmptyKernel());
  first.fence("needed");
  first.fence("needless");
  second.fence("needed");
}

struct Scenario {
  const char* name;
  std::function<void()> work;
  std::vector<kbudget::Budget> expected;
};

/// Runs each scenario on the default execution space, and fails the current test for each count that differs.
inline void expect_counts_of_a_gpu() {
  using namespace kbudget;
  const Field field("field", 8);
  const auto streams = Kokkos::Experimental::partition_space(Device(), 1, 1);
  const std::vector<Scenario> scenarios = {
      {"transfers each way, and no fill among them",
       [&] { there_and_back(field); },
       {copies() == 3, copies().from(Memory()).to("Host") == 2, copies().to(Memory()) == 1,
        copies().cross_space().bytes() == 192, fills() == 1, fills().to(Memory()) == 1, fences().user() == 0,
        allocations().user() == 2}},
      {"managed and pinned memory are spaces of their own",
       [&] { copy_to_managed_and_pinned(field); },
       {copies().cross_space() == 2, copies().to(Kokkos::SharedSpace()) == 1,
        allocations().to(Kokkos::SharedHostPinnedSpace()).user() == 1, fences().user() == 0}},
      {"two streams are told apart",
       [&] { use_two_streams(streams[0], streams[1]); },
       {kernels().on(streams[0]) == 1, kernels().on(Device::name()) == 2, fences().user().on(streams[0]) == 2,
        fences().user().needless().named("needed") == 0, fences().user().needless() == 1}},
      {"a global fence counts once",
       [] { Kokkos::fence(), Device().fence(); },
       {fences().global() == 1, fences().instance() == 1, fences().on(Device::name()) == 2,
        fences().on(Kokkos::DefaultHostExecutionSpace::name()) == 1}},
  };
  for (const Scenario& scenario : scenarios) KBUDGET_EXPECT(measure(scenario.work), scenario.expected) << scenario.name;
}

}  // namespace gpu_scenarios
