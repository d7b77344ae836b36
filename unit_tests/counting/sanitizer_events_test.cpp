#include "counting/sanitizer_events.hpp"

#include "support/expectations.hpp"
#include "support/fake.hpp"

using namespace kbudget;

TEST(TrackingEvents, AreRefusedWithTheCauseOffTheSimulatedGpu) {
  const Counts counts = fake::record([] { fake::copy(); });
  EXPECT_ERROR(counts[hazards()], "hazards() needs the simulated GPU");
  EXPECT_ERROR(counts[fills().wasted().bytes()], ".wasted() needs the simulated GPU");
  EXPECT_ERROR(counts[copies().except(copies().wasted())], ".wasted() needs the simulated GPU");
  EXPECT_HAS(miss(check(counts, hazards().races() == 0)), "needs the simulated GPU");
  EXPECT_ERROR(hazards().races().stale(), "nothing is both");
  EXPECT_ERROR(fences().wasted(), "does not apply");
}
