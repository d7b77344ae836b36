// Compares kbudget::tpetra with the real counters, on the same work.

#include <Teuchos_FancyOStream.hpp>
#include <Tpetra_Details_KokkosCounter.hpp>
#include <sstream>

#include "kbudget/simulated_device.hpp"
#include "kbudget/tpetra_counters.hpp"
#include "laplacian.hpp"
#include "support/kokkos.hpp"

using namespace kbudget;

namespace real = Tpetra::Details;
namespace ours = kbudget::tpetra;

class AgainstTpetra : public KeepsCallbacks {
 protected:
  AgainstTpetra() { work(); }

  static void work() {
    Laplacian(MPI_COMM_WORLD, 8).solve(3, Regression::stray_copy);
    const Kokkos::View<double*, SimulatedDeviceSpace> device("device", 4);
    Kokkos::deep_copy(device, 1.0);
    Kokkos::deep_copy(HostView("host", 4), device);
  }

  static void count_work(void (*reset)(), void (*start)(), void (*stop)()) {
    reset();
    start();
    work();
    stop();
  }
};

#define COUNT_WORK(Counter) count_work(Counter::reset, Counter::start, Counter::stop)

TEST_F(AgainstTpetra, CountsTheSameCopies) {
  COUNT_WORK(ours::DeepCopyCounter);
  COUNT_WORK(real::DeepCopyCounter);
  EXPECT_EQ(ours::DeepCopyCounter::get_count_same_space(), real::DeepCopyCounter::get_count_same_space());
  EXPECT_EQ(ours::DeepCopyCounter::get_count_different_space(), real::DeepCopyCounter::get_count_different_space());
  EXPECT_EQ(ours::DeepCopyCounter::get_count_different_space(), 2U);
}

TEST_F(AgainstTpetra, CountsTheSameFences) {
  COUNT_WORK(ours::FenceCounter);
  COUNT_WORK(real::FenceCounter);
  for (const char* device : {Host::name(), "Cuda"}) {
    EXPECT_EQ(ours::FenceCounter::get_count_global(device), real::FenceCounter::get_count_global(device));
    EXPECT_EQ(ours::FenceCounter::get_count_instance(device), real::FenceCounter::get_count_instance(device));
  }
  EXPECT_GT(ours::FenceCounter::get_count_instance(Host::name()), 0U);
}

TEST_F(AgainstTpetra, DumpsTheSameRegions) {
  COUNT_WORK(ours::KokkosRegionCounter);
  COUNT_WORK(real::KokkosRegionCounter);
  std::ostringstream expected;
  std::ostringstream plain;
  std::ostringstream fancy;
  real::KokkosRegionCounter::dump_regions(expected);
  ours::KokkosRegionCounter::dump_regions(plain);
  ours::KokkosRegionCounter::dump_regions(*Teuchos::fancyOStream(Teuchos::rcpFromRef(fancy)));
  EXPECT_EQ(plain.str(), expected.str());
  EXPECT_EQ(fancy.str(), expected.str());
  EXPECT_EQ(ours::KokkosRegionCounter::get_count_region_contains("s"),
            real::KokkosRegionCounter::get_count_region_contains("s"));
  EXPECT_EQ(ours::KokkosRegionCounter::get_count_region_contains("cg::"), 3U);
}

TEST_F(AgainstTpetra, CountsBesideItAndNoticesWhenItTakesOver) {
  real::FenceCounter::reset();
  real::FenceCounter::start();
  KBUDGET_EXPECT(measure([] { Kokkos::fence(); }), fences() == 1);
  EXPECT_EQ(real::FenceCounter::get_count_global(Host::name()), 1U);
  real::FenceCounter::stop();
  EXPECT_HAS(miss(check(measure(real::KokkosRegionCounter::start), regions() == 0)), "replaced");
}
