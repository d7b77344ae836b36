#include "check/suite.hpp"

#include "support/expectations.hpp"
#include "support/records.hpp"

using namespace kbudget;

TEST(Suite, HasEachTestOnceInEachRound) {
  const auto run = [](int fence_count, const char* test, const char* attempt) {
    return detail::CountedRun{detail::HeldCounts(fake::fencing(fence_count)), test, attempt};
  };
  const auto rounds =
      detail::rounds_of({run(1, "a", "1"), run(2, "a", "1"), run(10, "b", "2"), run(3, "a", "3"), run(4, "a", "3")});
  ASSERT_EQ(rounds.size(), 2U);
  EXPECT_EQ(rounds[0].counts.counts(0)[fences()], 13);
  EXPECT_EQ(rounds[1].counts.counts(0)[fences()], 17);
  EXPECT_EQ(rounds[1].times, 3);
  EXPECT_EQ(detail::rounds_of({run(1, "", ""), run(1, "", "")}).size(), 1U);
}
