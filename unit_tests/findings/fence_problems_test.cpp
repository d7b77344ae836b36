#include <gtest/gtest.h>

#include "support/findings.hpp"

TEST(FenceProblems, LeaveAFenceThatIsOnlySometimesBeforeACopy) {
  using namespace fake;
  const auto step = [](bool copies) {
    kernel("k", cuda + 1);
    in_region("wait", [] { fence("f", cuda + 1); });
    if (copies) blocking_copy("a", "b", 1 << 20);
  };
  EXPECT_EQ(Examined([&] { step(true), step(true); }).kinds(), Kinds{"fence_before_copy"});
  EXPECT_EQ(Examined([&] { step(true), step(false); }).kinds(), Kinds{});
}

TEST(FenceProblems, LeaveAFenceThatAnMpiCallOrAnAsynchronousCopyFollows) {
  using namespace fake;
  EXPECT_EQ(Examined([] { kernel(), fence(), mpi_call("MPI_Send"), blocking_copy("a", "b", 8); }).kinds(), Kinds{});
  EXPECT_EQ(Examined([] { kernel(), fence(), copy(); }).kinds(), Kinds{});
}

TEST(FenceProblems, SeeOneFenceOnSeveralBackendsBeforeACopy) {
  using namespace fake;
  const Examined examined([] { kernel(), fence("f", serial), fence("f", cuda), blocking_copy("a", "b", 8); });
  EXPECT_EQ(examined.kinds(), Kinds{"fence_before_copy"});
  EXPECT_EQ(examined.first().times, 1);
}

TEST(FenceProblems, NeverAdviseDeletingAFenceThatIsSometimesNeeded) {
  using namespace fake;
  const Examined examined([] { kernel(), times(10, [] { fence("f", serial + 1); }); });
  EXPECT_EQ(examined.first().times, 9);
  EXPECT_EQ(examined.first().fix.find("Delete"), std::string::npos);
}

TEST(FenceProblems, LeaveAGlobalFenceThatWaitsForSeveralInstances) {
  using namespace fake;
  const auto loop = [](bool fences_other) {
    return Examined([&] {
      times(5, [&] {
        kernel("a", cuda + 1), kernel("b", cuda + 2);
        if (fences_other) fence("own", cuda + 2);
        fence("all", cuda);
      });
    });
  };
  EXPECT_EQ(loop(false).kinds(), Kinds{});
  EXPECT_EQ(loop(true).kinds(), Kinds{"global_fence"});
}
