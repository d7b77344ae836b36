// Built only with a GPU backend. Kokkos cannot start without a device, so this has a main of its own.

#include <filesystem>

#include "kbudget/simulated_device.hpp"
#include "support/kokkos.hpp"

using namespace kbudget;

namespace {

using Device = Kokkos::DefaultExecutionSpace;
using Memory = Device::memory_space;

template <class Space>
Counts there_and_back() {
  const Kokkos::View<double*, Space> field("field", 8);
  return measure([&] {
    const auto mirror = Kokkos::create_mirror_view(field);
    Kokkos::deep_copy(field, 1.0);
    Kokkos::deep_copy(mirror, field);
    Kokkos::deep_copy(field, mirror);
    EXPECT_EQ(Kokkos::create_mirror_view_and_copy(Kokkos::HostSpace(), field)(0), 1.0);
  });
}

}  // namespace

TEST(Gpu, CountsTransfersEachWayAndNoFillAmongThem) {
  KBUDGET_EXPECT(there_and_back<Memory>(), copies().from(Memory()).to("Host") == 2, copies().to(Memory()) == 1,
                 copies().cross_space().bytes() == 192, fills().to(Memory()) == 1, fences().user() == 0);
}

TEST(Gpu, AgreesWithTheSimulatedDevice) {
  const Counts real = there_and_back<Memory>();
  const Counts simulated = there_and_back<SimulatedDeviceSpace>();
  for (const Selector& selector :
       {copies(), copies().cross_space().bytes(), fills(), fences().user(), allocations().user()}) {
    KBUDGET_EXPECT(real, selector == simulated[selector]);
  }
}

TEST(Gpu, TreatsManagedAndPinnedMemoryAsSpacesOfTheirOwn) {
  const Kokkos::View<double*, Memory> device("device", 8);
  const Counts counts = measure([&] {
    const Kokkos::View<double*, Kokkos::SharedSpace> managed("managed", 8);
    const Kokkos::View<double*, Kokkos::SharedHostPinnedSpace> pinned("pinned", 8);
    Kokkos::deep_copy(managed, device);
    Kokkos::deep_copy(pinned, device);
  });
  KBUDGET_EXPECT(counts, copies().cross_space() == 2, copies().to(Kokkos::SharedSpace()) == 1,
                 allocations().to(Kokkos::SharedHostPinnedSpace()).user() == 1, fences().user() == 0);
}

TEST(Gpu, TellsTwoStreamsApart) {
  const auto streams = Kokkos::Experimental::partition_space(Device(), 1, 1);
  const Counts counts = measure([&] {
    launch("first", streams[0]);
    launch("second", streams[1]);
    streams[0].fence("needed");
    streams[0].fence("needless");
    streams[1].fence("needed");
  });
  KBUDGET_EXPECT(counts, kernels().on(streams[0]) == 1, kernels().on(Device::name()) == 2,
                 fences().user().on(streams[0]) == 2, fences().user().needless().named("needed") == 0,
                 fences().user().needless() == 1);
}

TEST(Gpu, CountsAGlobalFenceOnce) {
  KBUDGET_EXPECT(measure([] { Kokkos::fence(), Device().fence(); }), fences().global() == 1, fences().instance() == 1,
                 fences().on(Device::name()) == 2, fences().on(Host::name()) == 1);
}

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
