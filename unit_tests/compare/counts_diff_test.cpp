#include "compare/counts_diff.hpp"

#include "support/expectations.hpp"
#include "support/fake.hpp"

using namespace kbudget;

TEST(CountsDiff, ComparesEachRankWithItsOwnPast) {
  constexpr int ranks = 3;
  const auto job_with_one_more_on = [](int changed) {
    return fake::Job(
        ranks, [=](int rank) { fake::times((10 * (rank + 1)) + (rank == changed ? 1 : 0), [] { fake::kernel(); }); });
  };
  const fake::Job before = job_with_one_more_on(-1);
  EXPECT_TRUE(detail::compare_counts(before, before, {}).is_empty());
  for (int changed = 0; changed < ranks; ++changed) {
    const detail::CountsDiff diff = detail::compare_counts(before, job_with_one_more_on(changed), {});
    ASSERT_EQ(diff.changes.size(), 1U);
    const detail::Change& change = diff.changes.front();
    EXPECT_EQ(change.ranks, detail::NumberSet(changed, changed));
    EXPECT_EQ(change.rows.front().before, 10 * (changed + 1));
    EXPECT_EQ(change.rows.front().by, 1);
  }
}
