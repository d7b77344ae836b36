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

TEST(TpetraCounters, PrintTheRowsBehindACount) {
  using namespace kbudget::tpetra;
  const Kokkos::View<int*, Kokkos::HostSpace> to("to", 4);
  const Kokkos::View<int*, Kokkos::HostSpace> from("from", 4);
  std::ostringstream dump;
  DeepCopyCounter::reset();
  DeepCopyCounter::dump_copies(dump);
  EXPECT_EQ(dump.str(), "");

  DeepCopyCounter::start();
  FenceCounter::start();
  Kokkos::deep_copy(to, from);
  Kokkos::deep_copy(from, 1);
  for (int i = 0; i < 30; ++i) Kokkos::fence("number " + std::to_string(i));
  FenceCounter::stop();
  DeepCopyCounter::stop();

  DeepCopyCounter::dump_copies(dump);
  EXPECT_HAS(dump.str(), R"("to" (Host) <- "from" (Host))");
  EXPECT_HAS(dump.str(), R"(fill "from")");
  FenceCounter::dump_fences(dump);
  for (int i = 0; i < 30; ++i) EXPECT_HAS(dump.str(), "\"number " + std::to_string(i) + "\"");
  DeepCopyCounter::reset();
  FenceCounter::reset();
}
