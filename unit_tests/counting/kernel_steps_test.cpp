#include <cstdlib>
#include <thread>

#include "support/expectations.hpp"
#include "support/fake.hpp"

using namespace kbudget;

TEST(KernelSteps, StartAtEachLaunchAndTheLastRunsToTheEnd) {
  const auto work = [] {
    fake::copy();
    for (int step = 0; step < 3; ++step) {
      fake::in_region(step == 1 ? "odd" : "even", [] { fake::kernel("start"); });
      fake::fence(), fake::kernel("other");
    }
  };
  const Counts counts = fake::record([&] { std::thread(work).join(), std::thread(work).join(); });
  EXPECT_HOLDS(counts, fences().per("start") == 1, kernels().per("start") == 2, copies().per("start") == 0);
  EXPECT_HAS(miss(check(fake::record(work), fences().per("other") == 1)), "visit 3 of 3 counted 0");
  EXPECT_HAS(miss(check(counts, fences().per("strat") == 1)), "did you mean \"start\"?");
}

TEST(KernelSteps, GiveWayToARegionOfTheSameName) {
  const auto launch = [] { fake::kernel("step"), fake::fence(); };
  const Counts region = fake::record([&] { fake::in_region("step", [] { fake::kernel("step"); }), fake::fence(); });
  for (const Counts& counts : {region, region + fake::record(launch), fake::record(launch) + region}) {
    EXPECT_HOLDS(counts, fences().per("step") == 0);
  }
}

TEST(KernelSteps, AreRefusedPastTheirRoomUnlessTheKernelIsNamed) {
  const auto work = [] {
    for (int i = 0; i < 100; ++i) fake::kernel(std::to_string(i));
    for (int step = 0; step < 2000; ++step) fake::kernel("1"), fake::kernel("late"), fake::copy("a", "b", step);
  };
  const std::vector<Budget> budgets = {copies().bytes().per("1") <= 2000, copies().per("late") == 1};
  for (const Budget& budget : budgets) EXPECT_HAS(miss(check(fake::record(work), budget)), "KBUDGET_STEPS");
  setenv("KBUDGET_STEPS", "1\tlate", 1);
  EXPECT_HOLDS(fake::record(work), budgets);
  unsetenv("KBUDGET_STEPS");
}
