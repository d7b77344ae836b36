#include "kbudget/simulated_device.hpp"

#include <Kokkos_DualView.hpp>

#include "support/kokkos.hpp"

using namespace kbudget;

namespace {

template <class Space>
Counts round_trips() {
  const Kokkos::View<double*, Space> field("field", 8);
  return measure([&] {
    const auto mirror = Kokkos::create_mirror_view(field);
    mirror(0) = 5;
    Kokkos::deep_copy(field, mirror);
    Kokkos::deep_copy(Host(), mirror, field);
    EXPECT_EQ(Kokkos::create_mirror_view_and_copy(Kokkos::HostSpace(), field)(0), 5);
    Kokkos::deep_copy(Kokkos::View<double*, Space>("other", 8), field);
  });
}

}  // namespace

TEST(SimulatedDevice, SeparatesFillsSelfCopiesAndTransfers) {
  const Kokkos::View<double*, SimulatedDeviceSpace> device("device", 8);
  const HostView a("a", 8);
  const HostView b("b", 8);
  const Counts counts = measure([&] {
    Kokkos::deep_copy(device, 1.0);
    Kokkos::deep_copy(a, b);
    Kokkos::deep_copy(a, HostView(a));
    Kokkos::deep_copy(a, device);
  });
  KBUDGET_EXPECT(counts, fills().to("SimulatedDevice") == 1, copies() == 3, copies().cross_space() == 1,
                 copies().from(SimulatedDeviceSpace()) == 1);
  EXPECT_EQ(a(7), 1.0);
}

TEST(SimulatedDevice, MovesWhatMirrorTransfersEstimate) {
  const Counts simulated = round_trips<SimulatedDeviceSpace>();
  KBUDGET_EXPECT(simulated, copies().cross_space().to("SimulatedDevice") == 1, copies().cross_space().to("Host") == 2,
                 mirror_transfers() == 3, allocations().to("SimulatedDevice") == 1);
  KBUDGET_EXPECT(round_trips<Kokkos::HostSpace>(), copies().cross_space() == 0,
                 mirror_transfers() == simulated[copies().cross_space()]);
}

TEST(SimulatedDevice, SyncsADualViewThatPlainViewsHide) {
  const auto sync_both_ways = [](auto dual) {
    return measure([&] {
      dual.modify_host();
      dual.sync_device();
      dual.sync_device();
      dual.modify_device();
      dual.sync_host();
    });
  };
  KBUDGET_EXPECT(sync_both_ways(Kokkos::DualView<double*, SimulatedDeviceSpace::device_type>("d", 8)),
                 copies().cross_space() == 2);
  KBUDGET_EXPECT(sync_both_ways(Kokkos::DualView<double*, Host>("d", 8)), mirror_transfers() == 0);
}
