#include <stdexcept>
#include <thread>

#include "support/kokkos.hpp"

using namespace kbudget;

namespace {

struct Sum {
  KOKKOS_FUNCTION void operator()(int index, int& sum) const { sum += index; }
  KOKKOS_FUNCTION void operator()(int index, int& sum, bool /*final*/) const { sum += index; }
};

}  // namespace

TEST(Counter, CountsViewsThatAreFilledAtAllocation) {
  const Counts counts = measure([] {
    const HostView zeroed("zeroed", 10);
    const Kokkos::View<Kokkos::complex<double>*, Kokkos::HostSpace> constructed("constructed", 10);
    const HostView unfilled(Kokkos::view_alloc("unfilled", Kokkos::WithoutInitializing), 10);
    const HostView empty("empty", 0);
  });
  KBUDGET_EXPECT(counts, initializations() == 2, initializations().to("Host").bytes() == 240,
                 initializations().named("zeroed") == 1);
  EXPECT_ERROR(Trap(hazards()), "needs the simulated GPU");
}

TEST(Counter, StartsStopsResumesAndResets) {
  Counter counter;
  EXPECT_HAS(miss(check(counter.counts(), fences() == 0)), "never started");
  counter.reset();
  EXPECT_FALSE(check(counter.counts(), fences() == 0));
  counter.start();
  counter.start();
  Kokkos::fence();
  counter.stop();
  counter.stop();
  Kokkos::fence();
  EXPECT_EQ(counter.counts()[fences()], 1);
  counter.start();
  Kokkos::fence();
  EXPECT_EQ(counter.counts()[fences()], 2);
  counter.reset();
  Kokkos::fence();
  counter.stop();
  EXPECT_EQ(counter.counts()[fences()], 1);
  counter.reset();
  Kokkos::fence();
  EXPECT_EQ(counter.counts()[fences()], 0);
}

TEST(Counter, NestsAndOverlaps) {
  Counter first;
  Counter second;
  first.start();
  EXPECT_EQ(measure([] { Kokkos::fence(); })[fences()], 1);
  second.start();
  Kokkos::fence();
  first.stop();
  Kokkos::fence();
  Kokkos::fence();
  const Counter moved = std::move(second);
  EXPECT_EQ(first.counts()[fences()], 2);
  EXPECT_EQ(moved.counts()[fences()], 3);
}

TEST(Counter, EndsCleanlyWhenTheWorkThrows) {
  EXPECT_THROW((void)measure([] { throw std::logic_error("x"); }), std::logic_error);
  EXPECT_FALSE(Kokkos::Tools::profileLibraryLoaded());
}

TEST(Counter, SeesTheFencesOfCopiesWithoutAnExecutionSpace) {
  const Kokkos::View<double**, Kokkos::LayoutRight, Kokkos::HostSpace> a("a", 100, 4);
  const Kokkos::View<double**, Kokkos::LayoutRight, Kokkos::HostSpace> b("b", 100, 4);
  const auto copy_slices = [&](const auto&... space) {
    for (int i = 0; i < 100; ++i) {
      Kokkos::deep_copy(space..., Kokkos::subview(a, i, Kokkos::ALL), Kokkos::subview(b, i, Kokkos::ALL));
    }
  };
  KBUDGET_EXPECT(measure([&] { copy_slices(Host()); }), copies() == 100, fences().global() == 0);
  const Counts blocking = measure([&] { copy_slices(); });
  KBUDGET_EXPECT(blocking, copies() == 100, copies().bytes() == 3200, fences().global() == 200, fences().user() == 0,
                 fences().needless() == 0);
  EXPECT_HAS(miss(check(blocking, fences().global() == 0)), "of \"a\" (Host) <- \"b\" (Host)");
}

TEST(Counter, TellsEveryFormOfFillFromACopy) {
  const HostView a("a", 8);
  const HostView tricky("Scalar", 8);
  const HostView empty("empty", 0);
  const Kokkos::View<double, Kokkos::HostSpace> one("one");
  double value = 0;
  KBUDGET_EXPECT(measure([&] {
                   Kokkos::deep_copy(a, 1.0);
                   Kokkos::deep_copy(a, 0.0);
                   Kokkos::deep_copy(Host(), a, 2.0);
                 }),
                 fills() == 3, fills().bytes() == 192, copies() == 0);
  KBUDGET_EXPECT(measure([&] {
                   Kokkos::deep_copy(value, one);
                   Kokkos::deep_copy(a, tricky);
                   Kokkos::deep_copy(empty, HostView("none", 0));
                 }),
                 fills() == 0, copies() == 3);
}

TEST(Counter, GivesUserBudgetsThatHoldOnEveryKokkos) {
  const HostView a("a", 8);
  const Counts counts = measure([&] {
    Kokkos::fence();
    const HostView b("b", 8);
    Kokkos::deep_copy(b, a);
    int sum = 0;
    Kokkos::parallel_reduce("reduce", Kokkos::RangePolicy<Host>(0, 4), Sum(), sum);
    Kokkos::parallel_scan("scan", Kokkos::RangePolicy<Host>(0, 4), Sum(), sum);
    launch();
  });
  KBUDGET_EXPECT(counts, fences().user() == 1, fences().implied() >= 3, copies() == 1, kernels().user() == 3,
                 allocations().user() == 1, allocations().user().to(Kokkos::HostSpace()).bytes() == 64);
}

TEST(Counter, TellsAGlobalFenceFromAnInstanceFence) {
  const std::vector<Budget> budgets = {fences().instance() <= 1, fences().global() == 0};
  KBUDGET_EXPECT(measure([] { Host().fence(); }), budgets);
  const Counts global = measure([] { Kokkos::fence(); });
  EXPECT_HAS(miss(check(global, budgets)), "fences().global() == 0: counted 1\n");
  KBUDGET_EXPECT(global + measure([] { Host().fence(), launch(); }), fences().user().on(Host()) == 2,
                 fences().user().on(Host::name()) == 2, kernels().on(Host()) == 1, fences().on("OpenACC") == 0);
}

TEST(Counter, NamesAnUnlabelledKernel) {
  const Counts counts = measure([] {
    const HostView initialized("v", 8);
    launch("lib::good");
    Kokkos::parallel_for(Kokkos::RangePolicy<Host>(0, 4), DoNothing());
  });
  const std::string message = miss(check(counts, kernels().user().except(kernels().matching("^lib::")) == 0));
  EXPECT_HAS(message, "counted 1\n");
  EXPECT_HAS(message, "DoNothing");
}

TEST(Counter, NamesARegionLeftOpenAndForgetsIt) {
  const Counts counts = measure([] { Kokkos::Profiling::pushRegion("early return"), Kokkos::fence(); });
  EXPECT_EQ(counts.open_regions(), std::vector<std::string>{"early return"});
  EXPECT_HAS(miss(check(counts, fences() == 0)), "region \"early return\" was left open");
  KBUDGET_EXPECT(measure([] { Kokkos::fence(); }), fences().at() == 1);
}

TEST(Counter, SurvivesMorePopsThanPushes) {
  KBUDGET_EXPECT(measure([] { in_kokkos_region("r", [] {}), Kokkos::Profiling::popRegion(), Kokkos::fence(); }),
                 regions() == 1, fences().at() == 1);
}

TEST(Counter, IsExactFromManyThreads) {
  const Counts counts = measure([] {
    std::vector<std::thread> threads(4);
    for (std::thread& thread : threads) {
      thread = std::thread([] {
        for (int i = 0; i < 2000; ++i) in_kokkos_region("r", [] { Kokkos::fence(); });
      });
    }
    for (std::thread& thread : threads) thread.join();
  });
  KBUDGET_EXPECT(counts, fences().in("r") == 8000, regions() == 8000);
}

TEST(Counter, NamesTheViewsThatMakeThePeak) {
  const auto two_megabytes = [](const char* label) { return HostView(std::string(label), 250'000); };
  KBUDGET_EXPECT(measure([&] {
                   two_megabytes("first");
                   two_megabytes("second");
                 }),
                 peak_bytes() <= 3'000'000);
  const Counts together = measure([&] { const std::pair both(two_megabytes("first"), two_megabytes("second")); });
  const std::string message = miss(check(together, peak_bytes() <= 3'000'000));
  EXPECT_HAS(message, "\"first\"");
  EXPECT_HAS(message, "\"second\"");
}

TEST(Counter, FindsTemporariesInEveryStep) {
  const Budget budget = allocations().user().per("step") == 0;
  const auto run = [](int steps, bool hoisted) {
    return measure([&] {
      const HostView kept("kept", 8);
      for (int i = 0; i < steps; ++i) {
        in_kokkos_region("step", [&] {
          if (!hoisted) HostView("tmp1", 8), HostView("tmp2", 8);
          launch();
        });
      }
    });
  };
  const std::string message = miss(check(run(10, false), budget));
  EXPECT_HAS(message, "visits 1-10 of 10 counted 2");
  EXPECT_HAS(message, "1  step  allocation \"tmp1\"");
  EXPECT_HAS(message, "1  step  allocation \"tmp2\"");
  KBUDGET_EXPECT(run(10, true), budget);
  KBUDGET_EXPECT(run(100, true), budget);
}

TEST(Counter, RefusesMpiCallsThatItCannotSee) {
  EXPECT_HAS(miss(check(measure([] {}), mpi_calls() == 0)), "MPI calls are not observed");
}

TEST(Counter, TimesWithoutCountingItsFences) {
  const auto work = [] { in_kokkos_region("r", [] { launch(), Kokkos::Tools::markEvent("tick"); }); };
  const Counts host = measure(work, Timing::host);
  const Counts fenced = measure(work, Timing::fenced);
  KBUDGET_EXPECT(host + fenced, fences().global() == 0, marks() == 2);
  EXPECT_HAS(report(host), "with no fence added");
  EXPECT_HAS(report(host), "mean  longest");
  EXPECT_HAS(report(fenced), "with fences added");
  EXPECT_HAS(report(measure(work)), "not timed");
  EXPECT_HAS(report(host), std::string("1 kernel ran on ") + Host::name() + " (host) with " +
                               std::to_string(Host().concurrency()) + " thread");
}

TEST(Counter, CountsReadsIntoAScalarAndTheBytesOfMirrorTransfers) {
  const HostView field("field", 8);
  double value = 0;
  const Counts counts = measure([&] {
    Kokkos::deep_copy(value, Kokkos::subview(field, 0));
    Kokkos::deep_copy(Host(), value, Kokkos::subview(field, 1));
    Kokkos::deep_copy(Kokkos::create_mirror_view(field), field);
  });
  KBUDGET_EXPECT(counts, copies().to_scalar() == 2, mirror_transfers().bytes() == 64);
}
