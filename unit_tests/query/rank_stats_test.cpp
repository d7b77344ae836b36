#include "query/rank_stats.hpp"

#include "support/expectations.hpp"

using namespace kbudget;

TEST(RankStats, CombineInAnyOrder) {
  detail::RankStats late;
  late.add(3, 7);
  late.add(2, {1, 7});
  detail::RankStats all({{{4, 4}, {0, 1}}});
  all.add(detail::RankStats());
  all.add(late);
  EXPECT_EQ(all.reduced(detail::Reduction::sum).text(), "16 to 22");
  EXPECT_EQ(all.reduced(detail::Reduction::spread).text(), "3 to 6");
  EXPECT_EQ(all.reduced(detail::Reduction::none).text(), "1 to 7");
  EXPECT_EQ(all.worst_rank(), 2);
  EXPECT_EQ(all.least(4), 1);
  EXPECT_EQ(all.least(5), 0);
}
