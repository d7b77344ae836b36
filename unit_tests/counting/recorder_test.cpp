#include <atomic>
#include <thread>

#include "support/expectations.hpp"
#include "support/fake.hpp"

using namespace kbudget;

TEST(Recorder, KeepsTheRegionsAroundAReset) {
  detail::Recorder recorder(fake::untraced());
  recorder.start();
  fake::in_region("r", [&] { fake::fence(), recorder.reset(), fake::fence(); });
  EXPECT_HOLDS(fake::counts_of(recorder), fences().in("r") == 1, regions() == 0);
}

TEST(Recorder, RefusesToGuessAboutARegionThatAStopInterrupted) {
  detail::Recorder recorder(fake::untraced());
  recorder.start();
  fake::in_region("r", [&] { recorder.stop(), recorder.start(), fake::fence(); });
  EXPECT_HAS(miss(check(fake::counts_of(recorder), fences().in("r") == 0)),
             "stopped and started again inside region \"r\"");
}

TEST(Recorder, FindsThePeakOverallAndInEachSpace) {
  const char* addresses = "abc";
  const Counts counts = fake::record([&] {
    fake::release(addresses + 2);
    fake::allocate("first", 100, addresses, "Cuda");
    fake::release(addresses);
    fake::allocate("second", 60, addresses, "Cuda");
    fake::allocate("third", 70, addresses + 1);
  });
  EXPECT_HOLDS(counts, peak_bytes() == 130, peak_bytes().to("Cuda") == 100, allocations().bytes() == 230);
  EXPECT_LACKS(miss(check(counts, peak_bytes() <= 100)), "first");
}

TEST(Recorder, IsExactWhileOthersStartStopAndRead) {
  constexpr int threads = 8;
  constexpr int rounds = 5000;
  std::atomic<bool> done{false};
  const Counts counts = fake::record([&] {
    std::vector<std::thread> readers;
    std::vector<std::thread> workers;
    fake::times(2, [&] {
      readers.emplace_back([&] {
        while (!done) {
          detail::Recorder nested;
          nested.start();
          nested.reset();
          const std::int64_t early = fake::counts_of(nested)[kernels()];
          nested.stop();
          EXPECT_LE(early, fake::counts_of(nested)[kernels()]);
        }
      });
    });
    fake::times(threads, [&] {
      workers.emplace_back([] {
        fake::times(rounds, [] {
          const char address = 0;
          fake::in_region("r", [&] {
            fake::kernel(), fake::fence(), fake::copy(), fake::allocate("v", 8, &address), fake::release(&address);
          });
        });
      });
    });
    for (std::thread& worker : workers) worker.join();
    done = true;
    for (std::thread& reader : readers) reader.join();
  });
  const int all = threads * rounds;
  EXPECT_HOLDS(counts, regions() == all, kernels().in("r") == all, fences() == all, copies().bytes() == 8L * all,
               allocations() == all, fences().per("r") == 1, peak_bytes() <= 8L * threads);
  EXPECT_HAS(miss(check(counts, fences().per("r").skip(1) == 1)), "several threads");
}

TEST(Recorder, OutlivesManyShortLivedThreads) {
  const Counts counts = fake::record([] {
    fake::times(10'000, [] {
      std::thread([] { fake::kernel(), fake::mark("m"), fake::kernel(), fake::push("open"); }).join();
    });
  });
  EXPECT_HOLDS(counts, kernels().at() == 20'000, kernels().per("m") == 1, regions() == 10'000);
  EXPECT_EQ(counts.table().rows().size(), 3U);
  EXPECT_EQ(counts.open_regions(), std::vector<std::string>{"open"});
}

TEST(Recorder, FailsClearlyPastItsLimit) {
  detail::RecorderOptions options = fake::untraced();
  options.max_rows = 100;
  const auto work = [](int labels) {
    for (int i = 0; i < labels; ++i) fake::in_region(std::to_string(i), [] {});
  };
  EXPECT_EQ(fake::record([&] { work(100); }, options)[regions()], 100);
  EXPECT_HAS(miss(check(fake::record([&] { work(101); }, options), regions() >= 0)), "limit of 100 distinct rows");
}

TEST(Scale, AMillionDistinctLabels) {
  const Counts counts = fake::record([] {
    for (int i = 0; i < 1'000'000; ++i) fake::kernel(std::to_string(i));
  });
  EXPECT_HOLDS(counts, kernels() == 1'000'000, kernels().named("999999") == 1);
}

TEST(Scale, RegionsNestedAHundredThousandDeep) {
  const Counts counts = fake::record([] {
    fake::times(100'000, [] { fake::push("r"); });
    fake::fence();
    fake::times(100'000, fake::pop);
  });
  EXPECT_HOLDS(counts, regions() == 100'000, fences().in("r") == 1);
  EXPECT_HAS(miss(check(counts, fences() == 0)), "1  r/r/r/");
  EXPECT_HAS(miss(check(counts, fences().per("r") == 1)), "pass a limit");
}

TEST(Recorder, KnowsThatNothingWasMeasuredSinceAReset) {
  detail::Recorder recorder(fake::untraced());
  recorder.start(), recorder.stop(), recorder.reset(), fake::copy();
  EXPECT_HAS(miss(check(fake::counts_of(recorder), copies() == 0)), "nothing was measured since the reset");
  EXPECT_FALSE(check(fake::record([] {}) + fake::counts_of(recorder), copies() == 0));
  EXPECT_EQ(fake::counts_of(recorder)[copies()], 0);
  recorder.start();
  EXPECT_HOLDS(fake::counts_of(recorder), copies() == 0);
}

TEST(Recorder, RefusesAnyPathAfterAStopInsideARegion) {
  detail::Recorder recorder(fake::untraced());
  recorder.start();
  fake::push("solver.cpp:12"), recorder.stop(), recorder.start(), fake::copy();
  for (const Budget& budget : {copies().at("solver.cpp:12") == 0, copies().at() == 1}) {
    EXPECT_HAS(miss(check(fake::counts_of(recorder), budget)), "stopped and started again");
  }
}

TEST(Recorder, SeesOldAndNewMemoryHeldTogether) {
  const auto rise = [](bool frees_first) {
    const Counts counts = fake::record([&] {
      if (frees_first) fake::release("old", 100);
      fake::allocate("buffer", 200, "new");
      if (!frees_first) fake::release("old", 100);
    });
    return counts[peak_bytes()] - counts.table().run.peak_offset_bytes;
  };
  EXPECT_EQ(rise(true), 100);
  EXPECT_EQ(rise(false), 200);
}

TEST(Recorder, CountsScratchWithNoLabelAsImplied) {
  const Counts counts = fake::record([] {
    fake::launch_around("k", fake::openmp + 1,
                        [] { std::thread([] { fake::allocate("[unlabeled]", 8, "a"); }).join(); });
    fake::allocate("[unlabeled]", 16, "b"), fake::allocate("UniqueToken::m_buffer_view", 32, "c");
  });
  EXPECT_HOLDS(counts, allocations().user().bytes() == 16);
}
