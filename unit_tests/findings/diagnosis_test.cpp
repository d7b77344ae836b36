#include <gtest/gtest.h>

#include "support/findings.hpp"

TEST(Diagnosis, TakesNeitherManyRanksNorThreeDimensionsForALoop) {
  using namespace fake;
  EXPECT_EQ(Examined(8, [](int) { times(3, [] { blocking_copy("a", "b", 1 << 20); }); }).kinds(), Kinds{});
  const Examined one_loops(8, [](int rank) { times(rank == 5 ? 4 : 0, [] { blocking_copy("a", "b", 1 << 20); }); });
  EXPECT_EQ(one_loops.first().ranks.list(), "5");
}

TEST(Diagnosis, AllowsInARuleWhatOtherLinesDo) {
  using namespace fake;
  const Examined examined(2, [](int) {
    in_region("setup", [] { blocking_copy("a", "b", 1 << 20); });
    times(4, [] { blocking_copy("a", "b", 1 << 20); });
  });
  EXPECT_EQ(examined.first().rule, R"(mpi::sum(fences().global().containing("deep_copy")) <= 4)");
}
