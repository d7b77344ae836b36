#include <algorithm>
#include <map>

#include "support/expectations.hpp"
#include "support/fake.hpp"

using namespace kbudget;

namespace {

// The least and the most of a plain list must be exactly the tightest budgets that hold.
void expect_bounds(const Counts& counts, const Selector& selector, const std::vector<std::int64_t>& visits,
                   std::size_t skip) {
  if (visits.size() <= skip) {
    EXPECT_FALSE(check(counts, selector.skip(static_cast<std::int64_t>(skip)) >= 0));
    return;
  }
  const auto [least, most] = std::minmax_element(visits.begin() + static_cast<long>(skip), visits.end());
  const Selector rest = selector.skip(static_cast<std::int64_t>(skip));
  EXPECT_HOLDS(counts, rest >= *least, rest <= *most);
  EXPECT_FALSE(check(counts, rest >= *least + 1)) << rest;
  EXPECT_FALSE(check(counts, rest <= *most - 1)) << rest;
}

}  // namespace

TEST(Steps, NameTheVisitThatDiffersAndWhatItDid) {
  const Counts counts = fake::record([] {
    for (int step = 1; step <= 100; ++step) {
      fake::in_region("step", [&] {
        fake::copy("usual");
        if (step == 71) fake::copy("extra");
      });
    }
  });
  EXPECT_EQ(miss(check(counts, copies().per("step") == 1)),
            "copies().per(\"step\") == 1: counted 1 to 2\n"
            "  visit 71 of 100 counted 2, and unlike the others did:\n"
            "  +1  step  \"extra\" (Host) <- \"b\" (Host)");
  EXPECT_FALSE(check(counts, copies().per("step").skip(70) == 1));
  EXPECT_EQ(counts[copies().per("step").skip(71)], 1);
  EXPECT_ERROR(counts[copies().per("step")], "the visits differ, from 1 to 2");
}

TEST(Steps, NeverAverage) {
  const Counts counts = fake::record([] {
    fake::in_region("step", [] {});
    fake::in_region("step", [] { fake::fence(), fake::fence(); });
  });
  const std::string message = miss(check(counts, fences().per("step") == 1));
  EXPECT_HAS(message, "visit 2 of 2 counted 2");
  EXPECT_HAS(message, "visit 1 of 2 counted 0");
}

TEST(Steps, OfARecursiveRegionIncludeTheInnerVisits) {
  const Counts counts = fake::record(
      [] { fake::in_region("level", [] { fake::kernel(), fake::in_region("level", [] { fake::kernel(); }); }); });
  EXPECT_HAS(miss(check(counts, kernels().per("level") == 1)), "visit 1 of 2 counted 2");
  EXPECT_EQ(counts[kernels().per("level").skip(1)], 1);
}

TEST(Steps, EndAtEachMark) {
  const Counts counts = fake::record([] {
    fake::kernel("warm-up");
    fake::times(5, [] { fake::kernel(), fake::mark("tick"); });
    fake::times(3, [] { fake::kernel("after the last"); });
  });
  EXPECT_HOLDS(counts, marks() == 5, kernels().per("tick").skip(1) == 1, kernels().per("tick") <= 2);
  EXPECT_HAS(miss(check(counts, kernels().per("tick") == 1)), "+1  (top level)  kernel \"warm-up\"");
  EXPECT_HAS(miss(check(fake::record([] { fake::mark("x"), fake::in_region("x", [] {}); }), copies().per("x") == 0)),
             "both a region and a mark");
}

TEST(Steps, ThatAreSteadyTakeConstantMemory) {
  const Counts counts =
      fake::record([] { fake::times(1'000'000, [] { fake::push("s"), fake::kernel(), fake::pop(); }); });
  EXPECT_EQ(counts[kernels().per("s")], 1);
  EXPECT_EQ(counts.table().rows().size(), 2U);
  EXPECT_EQ(counts.table().visits.at("s").groups.count.size(), 1U);
}

TEST(Steps, MayAllDiffer) {
  constexpr int steps = 100'000;
  const Counts counts = fake::record([] {
    for (int step = 0; step < steps; ++step) {
      fake::in_region("s", [&] {
        for (const char* label : {"a", "b", "c", "d", "e", "f"}) fake::kernel(label);
        fake::copy("a", "b", step), fake::kernel(std::to_string(step)), fake::times(step % 2, [] { fake::fence(); });
      });
    }
  });
  EXPECT_HOLDS(counts, copies().per("s") == 1, kernels().per("s") == 7, copies().bytes().per("s") <= steps - 1,
               copies().bytes().per("s").skip(5000) >= 5000);
  EXPECT_HAS(miss(check(counts, copies().bytes().per("s") <= steps - 2)), "visit 100000 of 100000 counted 99999");
  EXPECT_HAS(miss(check(counts, kernels().named("77777").per("s") == 0)), "+1  s  kernel \"77777\"");
}

TEST(Steps, ThatPassTheLimitLeaveOthersTheirRoom) {
  const Counts counts = fake::record([] {
    for (int step = 0; step < 400'000; ++step) {
      fake::in_region("s", [&] { fake::copy("a", "b", step); }),
          fake::in_region("t", [&] { fake::copy("a", "b", step); });
    }
    fake::times(5, [] { fake::in_region("output", [] { fake::copy(); }); });
  });
  EXPECT_HAS(miss(check(counts, copies().bytes().per("s") >= 0, copies().bytes().per("t") >= 0)),
             "8000000 stored values");
  EXPECT_HOLDS(counts, copies().per("s") == 1, copies().bytes().per("output") == 8);
}

TEST(Steps, ReduceOverRanksWithoutHidingAVisit) {
  const auto job = [](int odd_step) {
    return fake::Job(2, [=](int rank) {
      for (int step = 0; step < 4; ++step) {
        fake::in_region("s", [&] { fake::times(rank == 1 && step == odd_step ? 2 : 1, [] { fake::copy(); }); });
      }
    });
  };
  EXPECT_TRUE(holds(job(-1).check({mpi::sum(copies().per("s")) == 2, mpi::spread(copies().per("s")) == 0})));
  EXPECT_HAS(miss(job(2).check({mpi::sum(copies().per("s")) == 2})), "counted 2 to 3");
  EXPECT_HAS(miss(job(2).check({mpi::spread(copies().per("s")) == 0})), "counted 0 to 1");
}

// NOLINTNEXTLINE(readability-function-cognitive-complexity): the definitions, written out in one place.
TEST(Steps, AgreeWithAPlainReplay) {
  for (unsigned seed = 0; seed < 150; ++seed) {
    SCOPED_TRACE(seed);
    std::mt19937 random(seed);
    std::map<std::string, std::vector<std::int64_t>> fence_counts;
    std::map<std::string, std::vector<std::int64_t>> copy_sizes;
    std::vector<std::pair<std::string, std::size_t>> open;
    const auto begin = [&](const std::string& name) {
      fence_counts[name].push_back(0);
      copy_sizes[name].push_back(0);
      return fence_counts[name].size() - 1;
    };
    const auto add = [&](auto& visits, std::int64_t amount) {
      for (const auto& [name, visit] : open) visits[name][visit] += amount;
      visits["m"].back() += amount;
    };
    begin("m");
    const Counts counts = fake::record([&] {
      for (int i = 0; i < 80; ++i) {
        const auto choice = random() % 8;
        const std::string name = random() % 2 == 0 ? "a" : "b";
        const auto size = static_cast<std::int64_t>(random() % 3);
        if (choice < 2) fake::push(name), open.emplace_back(name, begin(name));
        if ((choice == 2 || choice == 3) && !open.empty()) fake::pop(), open.pop_back();
        if (choice == 4) fake::fence(name, fake::openmp), fake::fence(name, fake::serial), add(fence_counts, 1);
        if (choice == 5) fake::copy(name, "x", size), add(copy_sizes, size);
        if (choice == 6) fake::kernel(name);
        if (choice == 7) fake::mark("m"), begin("m");
      }
    });
    fence_counts["m"].pop_back();
    copy_sizes["m"].pop_back();
    for (const std::string name : {"a", "b", "m"}) {
      for (const std::size_t skip : {0, 1, 5}) {
        expect_bounds(counts, fences().per(name), fence_counts[name], skip);
        expect_bounds(counts, copies().bytes().per(name), copy_sizes[name], skip);
      }
    }
  }
}
