#include "kbudget/tpetra_counters.hpp"

#include <sstream>

#include "support/kokkos.hpp"

using namespace kbudget;

TEST(TpetraCounters, HaveNoneOfTheOriginalsFaults) {
  using namespace kbudget::tpetra;
  EXPECT_EQ(FenceCounter::get_count_global("Threads"), 0U);
  EXPECT_EQ(FenceCounter::get_count_global("Threats"), 0U);
  EXPECT_EQ(DeepCopyCounter::get_count_same_space(), 0U);
  EXPECT_ERROR(FenceCounter::get_count_instance("Gpu"), "unknown backend");

  FenceCounter::start();
  KokkosRegionCounter::start();
  const Counts inner = measure([] { in_kokkos_region("a region", [] { launch(); }); });
  Kokkos::fence();
  KokkosRegionCounter::stop();
  FenceCounter::stop();

  std::ostringstream dump;
  KokkosRegionCounter::dump_regions(dump);
  EXPECT_EQ(dump.str(), "a region\n");
  EXPECT_EQ(inner[regions()], 1);
  EXPECT_EQ(FenceCounter::get_count_global(Host::name()), 1U);
  EXPECT_EQ(KokkosRegionCounter::get_count_region_contains("reg"), 1U);
  FenceCounter::reset();
  KokkosRegionCounter::reset();
  EXPECT_EQ(FenceCounter::get_count_global(Host::name()), 0U);
}
