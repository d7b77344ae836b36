#include "query/uncertainty.hpp"

#include "support/expectations.hpp"
#include "support/fake.hpp"

using namespace kbudget;

TEST(Uncertainty, RefusesWhatEventsBeforeAnUnmatchedPopCouldChange) {
  const Counts counts = fake::record([] {
    fake::copy(), fake::pop();
    fake::in_region("s", [] { fake::kernel(); });
    fake::times(5, [] { fake::copy(); });
  });
  for (const Budget& budget : {copies().in("s") == 0, copies().at("s") == 0, copies().per("s") == 0, copies().at() == 6,
                               copies().in("s").bytes() <= 7, copies().except(copies().in("s")) >= 6}) {
    EXPECT_HAS(miss(check(counts, budget)), "a popRegion matched no pushRegion");
  }
  EXPECT_HOLDS(counts, copies() == 6, copies().in("s") <= 1, copies().at() >= 5, kernels().in("s") == 1,
               kernels().per("s") == 1, copies().named("other").in("s") == 0);
  EXPECT_ERROR(counts[copies().in("s")], "matched no pushRegion");
  EXPECT_HAS(miss(check(counts, copies().in("s") == 3)), "counted 0");
}

TEST(Uncertainty, CoversOnePopTooManyAtAnyDepth) {
  const Counts counts =
      fake::record([] { fake::in_region("a", [] { fake::in_region("b", [] { fake::pop(), fake::copy(); }); }); });
  for (const Selector& selector : {copies().in("b"), copies().at("a", "b"), copies().per("b")}) {
    EXPECT_FALSE(check(counts, selector == 0)) << selector;
  }
  EXPECT_HOLDS(counts, copies().in("a") == 1, copies().per("a") == 1);
}

TEST(Uncertainty, NamesTheOneRankThatStartedInsideARegion) {
  const fake::Job job(3, [](int rank) {
    if (rank == 1) fake::copy(), fake::pop();
    if (rank != 1) fake::in_region("s", [] {});
  });
  for (const Selector& selector : {copies().in("s"), copies().per("s"), mpi::sum(copies().in("s"))}) {
    EXPECT_HAS(miss(job.check({selector == 0})), "rank 1: a popRegion matched");
  }
}

TEST(Uncertainty, LetsNoOpenRegionHideAnEvent) {
  const Counts counts = fake::record([] {
    fake::in_region("solve", [] {});
    fake::push("setup");
    fake::in_region("solve", [] { fake::fence(); });
    fake::copy();
  });
  for (const Selector& selector : {copies().except(copies().in("setup")), copies().at(), fences().at("solve")}) {
    EXPECT_HAS(miss(check(counts, selector == 0)), "region \"setup\" was left open, so later events");
  }
  EXPECT_EQ(notes_of(check(counts, copies().in("setup") == 1, fences().at() == 0, copies().in("solve") == 0,
                           fences().except(fences().in("solve")) == 0)),
            "region \"setup\" was left open\n");
}

TEST(Uncertainty, KnowsTheSizeOfOnlySomeMirrorTransfers) {
  const Counts counts = fake::record([] {
    fake::copy("m", "x", 80, "Host", "Cuda");
    fake::fence("Kokkos::create_mirror_view_and_copy: fence before returning src view");
  });
  EXPECT_HAS(miss(check(counts, mirror_transfers().bytes() <= 1000)), "gives no size");
  EXPECT_HOLDS(counts, mirror_transfers().except(fences()).bytes() == 80, mirror_transfers().bytes() >= 80);
}
