#include "kbudget/check.hpp"

#include <sstream>

#include "support/expectations.hpp"
#include "support/fake.hpp"

using namespace kbudget;

TEST(Check, ComparesEachWay) {
  const Counts counts = fake::record([] { fake::times(20, [] { fake::fence(); }); });
  EXPECT_HOLDS(counts, fences() == 20, fences() <= 20, fences() <= 30, fences() >= 20, fences() >= 0);
  EXPECT_HAS(miss(check(counts, fences() == 30)), "fences() == 30: counted 20 (down by 10)");
  EXPECT_HAS(miss(check(counts, fences() == 19)), "counted 20\n");
  EXPECT_HAS(miss(check(counts, fences() <= 19)), "fences() <= 19: counted 20");
  EXPECT_HAS(miss(check(counts, fences() >= 21)), "fences() >= 21: counted 20");
  EXPECT_ERROR(check(counts, std::vector<Budget>()), "at least one budget");
}

TEST(Check, ReportsEveryMissWithItsRowsLargestFirst) {
  const Counts counts = fake::record([] {
    fake::in_region("solve", [] {
      fake::copy("x_mirror", "x", 8192, "Host", "Cuda");
      fake::in_region("cg::step",
                      [] { fake::times(10, [] { fake::copy("norm_mirror", "norm", 8, "Host", "Cuda"); }); });
    });
  });
  EXPECT_EQ(miss(check(counts, copies().cross_space() == 1, kernels() == 0, fences() >= 1)),
            "copies().cross_space() == 1: counted 11\n"
            "  10  solve/cg::step  \"norm_mirror\" (Host) <- \"norm\" (Cuda)   80 B\n"
            "   1  solve           \"x_mirror\" (Host) <- \"x\" (Cuda)        8 KiB\n"
            "fences() >= 1: counted 0");
}

TEST(Check, CutsRowsToAScreenfulAndKeepsLabelsText) {
  const Counts counts = fake::record([] {
    fake::times(2, [] { fake::kernel(fake::awkward_label()); });
    for (int i = 0; i < 500; ++i) fake::kernel(std::to_string(i) + std::string(10'000, 'x'));
  });
  const std::string message = miss(check(counts, kernels() == 0));
  EXPECT_LT(line_count(message), 25);
  EXPECT_LT(message.size(), 5000U);
  EXPECT_HAS(message, "... and 481 more rows");
  EXPECT_HAS(message, R"("q\"uo\\te\nline\t\033[31m\377\376<&>|)");
}

TEST(Check, NeverCutsTheRowThatMayBeNew) {
  const Counts counts = fake::record([] {
    for (int i = 0; i < 50; ++i) fake::times(2, [&] { fake::kernel(std::to_string(i)); });
    fake::kernel("stray");
    fake::kernel("other stray");
  });
  EXPECT_HAS(miss(check(counts, kernels() == 101)), "\"other stray\"");
  EXPECT_HAS(miss(check(counts, kernels() == 101)), "... and 30 more rows");
  EXPECT_HAS(miss(check(counts, kernels() <= 95, kernels().matching("^[0-9]+$") == 100)), "\"other stray\"");
}

TEST(Check, NeverPassesBecauseNothingWasSeen) {
  const Counts counts = fake::record([] { fake::in_region("solve", [] { fake::mark("tick"); }); });
  EXPECT_HAS(miss(check(Counts(), copies() == 0)), "nothing was measured");
  EXPECT_HAS(miss(check(counts, copies().in("slove") == 0)),
             "region \"slove\" was never entered; did you mean \"solve\"?");
  EXPECT_HAS(miss(check(counts, copies().except(copies().in("setup")) == 0)), "never entered");
  EXPECT_HAS(miss(check(counts, copies().at("solve", "step") == 0)), "\"solve/step\" was never entered");
  EXPECT_HAS(miss(check(counts, copies().per("tock") == 0)), "did you mean \"tick\"?");
  EXPECT_HAS(miss(check(counts, copies().per("solve").skip(1) == 0)), "leaves no visit");
  EXPECT_HAS(miss(check(counts, copies().to("CudaSpace") == 0)),
             "unknown memory space \"CudaSpace\"; did you mean \"Cuda\"?");
  EXPECT_HAS(miss(check(counts, mpi::sum(copies()) == 0)), "needs all ranks");
  EXPECT_ERROR(counts[copies().in("slove")], "never entered");
  EXPECT_ERROR(counts[mpi::sum(copies())], "needs all ranks");
  EXPECT_ERROR(Counts()[copies()], "nothing was measured");

  const detail::Recorder idle;
  EXPECT_HAS(miss(check(fake::counts_of(idle), copies() == 0)), "never started");
  EXPECT_HAS(miss(check(counts + fake::counts_of(idle), copies() == 0)), "never started");
  EXPECT_HAS(miss(check(counts - Counts(), copies() == 0)), "never measured");
}

TEST(Check, AcceptsACustomSpaceThatWasSeen) {
  const Counts counts = fake::record([] { fake::copy("a", "b", 8, "Pool"); });
  EXPECT_HOLDS(counts, copies().to("Pool") == 1, copies().from("Pool") == 0);
}

TEST(Check, FoldsRanksWithTheSameResult) {
  const fake::Job job(6, [](int rank) { fake::times(rank == 2 ? 11 : 1, [] { fake::copy(); }); });
  EXPECT_EQ(miss(job.check({copies() == 1})),
            "copies() == 1: counted 11 on rank 2 (ranks 0-1, 3-5 hold)\n"
            "  11  (top level)  \"a\" (Host) <- \"b\" (Host)  88 B");
  EXPECT_TRUE(holds(job.check({mpi::sum(copies()) == 16, mpi::max(copies()) == 11, mpi::spread(copies()) == 10})));
  EXPECT_HAS(miss(job.check({mpi::sum(copies()) <= 8})), "counted 16: 11 on rank 2; 1 on ranks 0-1, 3-5");
  EXPECT_HAS(miss(job.check({mpi::spread(copies()) == 0})), "counted 10");
}

TEST(Check, NoticesAMissOnAnyOneRank) {
  for (int guilty = 0; guilty < 4; ++guilty) {
    const fake::Job job(4, [&](int rank) { fake::times(rank == guilty ? 1 : 0, [] { fake::fence(); }); });
    EXPECT_HAS(miss(job.check({fences() == 0})), "counted 1 on rank " + std::to_string(guilty));
  }
}

TEST(Check, NeedsARegionOnSomeRankOnly) {
  const fake::Job job(3, [](int rank) {
    if (rank == 1) fake::in_region("io", [] { fake::copy(); });
  });
  EXPECT_TRUE(holds(job.check({copies().in("io") <= 1, copies().per("io") == 1})));
  EXPECT_HAS(miss(job.check({copies().in("io") == 1})), "counted 0 (down by 1) on ranks 0, 2");
}

TEST(Counts, AddAndSubtractRowByRow) {
  const auto work = [](int size) {
    return fake::record([&] {
      fake::in_region("r", [&] { fake::kernel("fixed"), fake::times(size, [] { fake::kernel("grows"); }); });
    });
  };
  EXPECT_EQ((work(2) + work(3))[kernels()], 7);
  EXPECT_EQ((Counts() + work(2))[kernels()], 3);
  EXPECT_EQ((work(2) - work(3))[kernels().in("r")], -1);
  EXPECT_HAS(miss(check(work(2) + work(3), kernels().per("r") == 3)), "visit 2 of 2 counted 4");
  EXPECT_EQ(miss(check(work(9) - work(2), kernels() == 0)), "kernels() == 0: counted 7\n  +7  r  kernel \"grows\"");
  EXPECT_HAS(miss(check(work(2) - work(2), kernels().per("r") == 0)), "has no visits");
}

TEST(Counts, DumpRegionsInEntryOrderAndSayWhenCut) {
  std::ostringstream few;
  fake::record([] {
    fake::in_region("b", [] { fake::in_region("a\n", [] {}); }), fake::in_region("b", [] {});
  }).dump_regions(few);
  EXPECT_EQ(few.str(), "b\na\\n\nb\n");

  std::ostringstream many;
  const Counts counts = fake::record([] { fake::times(100'005, [] { fake::push("r"), fake::pop(); }); });
  counts.dump_regions(many);
  EXPECT_EQ(counts[regions()], 100'005);
  EXPECT_EQ(line_count(many.str()), 100'001);
  EXPECT_HAS(many.str().substr(199'000), "[cut: the first 100000 of 100005 regions are listed]");
}
