#include "support/expectations.hpp"
#include "support/records.hpp"

using namespace kbudget;

namespace {

// A step starts with a kernel, or is a region. A warm-up step and every `period`th one do more.
fake::Job stepping(bool in_regions, int steps, int period, const std::function<void(int)>& more = [](int) {}) {
  return {1, [&](int) {
            fake::copy("input");
            for (int step = 1; step <= steps; ++step) {
              if (in_regions) fake::push("step");
              fake::kernel("step");
              if (step == 1) fake::allocate("scratch", 8, "address");
              if (step % period == 0) fake::copy("output");
              more(step);
              if (in_regions) fake::pop();
              if (step % 5 == 0) fake::kernel("between steps");
            }
            fake::copy("output");
          }};
}

}  // namespace

TEST(StepCounts, HoldForAnyNumberOfStepsAndFailForWorkInSomeOfThem) {
  std::mt19937 random(1);
  for (int round = 0; round < 60; ++round) {
    const bool in_regions = round % 2 == 0;
    const int period = 1 + static_cast<int>(random() % 20);
    const int steps = 25 + static_cast<int>(random() % 200);
    const std::string text = fake::recorded("", stepping(in_regions, 50 + static_cast<int>(random() % 100), period), {},
                                            detail::RecordOptions{"step", round % 3 == 0});
    ASSERT_TRUE(fake::checked(text, stepping(in_regions, steps, period)).holds()) << steps << " steps\n" << text;
    const auto rare_fence = [](int step) { fake::times(step % 25 == 0 ? 1 : 0, [] { fake::fence(); }); };
    ASSERT_FALSE(fake::checked(text, stepping(in_regions, steps, period, rare_fence)).holds()) << text;
    ASSERT_FALSE(fake::checked(text, stepping(in_regions, steps, period, [](int) { fake::copy("output"); })).holds())
        << text;
  }
}
