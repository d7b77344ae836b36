#include <csignal>

#include "support/kokkos.hpp"

using namespace kbudget;

TEST(TrapDeathTest, StopsAtTheFirstMatchingEventOnly) {
  ::testing::GTEST_FLAG(death_test_style) = "threadsafe";
  const auto work = [](const char* label) {
    const Trap trap(fences().named("stray").in("r"));
    Kokkos::fence("stray");
    in_kokkos_region("r", [&] { Kokkos::fence(label); });
  };
  work("wanted");
  EXPECT_EXIT(work("stray"), ::testing::KilledBySignal(SIGTRAP), "trapped .*: global fence \"stray\" in r");
}

TEST(Trap, RefusesWhatItCouldNeverSee) {
  EXPECT_ERROR(Trap(mpi_calls()), "not observed");
  EXPECT_ERROR(Trap(copies().per("x")), "single events");
}
