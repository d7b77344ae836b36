// Two ways to see transfers on a machine with no GPU.

#include <kbudget/gtest.hpp>
#include <kbudget/simulated_device.hpp>

using namespace kbudget;

namespace {

template <class Space>
void double_first_entry(const Kokkos::View<double*, Space>& field) {
  const auto mirror = Kokkos::create_mirror_view_and_copy(Kokkos::HostSpace(), field);
  mirror(0) *= 2;
  Kokkos::deep_copy(field, mirror);
}

}  // namespace

TEST(Transfers, AreRealOnTheSimulatedDevice) {
  const Kokkos::View<double*, SimulatedDeviceSpace> field("field", 8);
  KBUDGET_EXPECT(measure([&] { double_first_entry(field); }), copies().cross_space() == 2);
}

TEST(Transfers, LeaveTracesInPlainViews) {
  const Kokkos::View<double*, Kokkos::HostSpace> field("field", 8);
  KBUDGET_EXPECT(measure([&] { double_first_entry(field); }), mirror_transfers() == 2);
}
