#include <gtest/gtest.h>

#include "support/findings.hpp"

TEST(OpenRegions, AreFoundOnTheRanksThatLeftThemOpen) {
  using namespace fake;
  const Examined examined(3, [](int rank) {
    push("solve");
    if (rank != 1) pop();
  });
  EXPECT_EQ(examined.kinds(), Kinds{"open_region"});
  EXPECT_EQ(examined.first().ranks.list(), "1");
  EXPECT_EQ(examined.first().rule, "");
}
