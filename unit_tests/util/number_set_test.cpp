#include "util/number_set.hpp"

#include "support/expectations.hpp"

using namespace kbudget;

TEST(NumberSet, MergesAndCutsRanges) {
  detail::NumberSet numbers(0, 3);
  numbers.add(8);
  numbers.add(4, 5);
  EXPECT_EQ(numbers.list(), "0-5,8");
  EXPECT_EQ(numbers.without({2, 3}).describe("rank"), "ranks 0-1, 4-5, 8");
  EXPECT_EQ(numbers.shared_with({6, 9}).describe("rank"), "rank 8");
  EXPECT_FALSE(numbers.contains(6));
}
