#include "counting/repeated_events.hpp"

#include <sstream>

#include "support/expectations.hpp"
#include "support/fake.hpp"
#include "util/at_exit.hpp"

using namespace kbudget;

namespace {

using Step = std::function<void()>;

// All that a table knows, but for the addresses of its stacks, which are numbered as they appear.
std::string contents(const detail::Table& table) {
  std::ostringstream out;
  std::map<std::uint64_t, std::size_t> numbers;
  const auto write = [&](const detail::Occurrence& it) {
    out << it.row << '@' << numbers.try_emplace(it.stack->key, numbers.size()).first->second << '=' << it.bytes << ' ';
  };
  for (const detail::Row& row : table.rows()) {
    out << '\n'
        << row.event.label << ' ' << row.event.region << ' ' << row.event.needless_or_unfenced << ' '
        << row.totals.count << ' ' << row.totals.bytes << ' ' << row.totals.unplaced_count << ' ';
    if (row.event.cause) out << row.event.cause->label << ' ';
    for (const detail::Site& site : row.totals.sites) write({0, site.stack, site.hits});
  }
  for (const auto& [name, visits] : std::map<std::string, detail::Visits>(table.visits.begin(), table.visits.end())) {
    for (const detail::Measure measure : detail::both_measures) {
      for (const detail::VisitGroup& group : visits.groups[measure]) {
        out << '\n' << name << ' ' << visits.count << ' ' << group.times << ' ' << group.last << ':';
        for (const detail::Cell& cell : group.cells) out << cell.row << '=' << cell.value << ' ';
      }
    }
  }
  for (const detail::RowIndex row : table.entry_order) out << row << ' ';
  for (const detail::Occurrence& event : table.order.events) write(event);
  std::multiset<std::tuple<detail::RowIndex, detail::RowIndex, std::int64_t>> pairs;
  for (const auto& it : table.order.fences_before_copies) pairs.emplace(it.fence.row, it.copy.row, it.times);
  return out.str() + testing::PrintToString(pairs);
}

// A call as Kokkos reports it. Steps with one label differ in nothing else than their stacks or one argument.
Step random_step(std::mt19937& random, int depth) {  // NOLINT(misc-no-recursion)
  const std::string label = std::string(random() % 2 * 20, 'x') + "ab"[random() % 2];
  const std::uint32_t id = (random() % 2 == 0 ? fake::serial : fake::cuda) + (random() % 3);
  const auto bytes = static_cast<std::int64_t>(random() % 3 * 8);
  const char* const space = random() % 2 == 0 ? "Host" : "Cuda";
  const std::string source = random() % 4 == 0 ? "Scalar" : "b";
  switch (random() % (depth < 3 ? 13 : 11)) {
    case 0: return [=] { fake::kernel(label, id | 1U); };
    case 1: return [=] { fake::kernel(label, id | 1U), fake::fence(label, id); };
    case 2: return [=] { fake::fence(label, id); };
    case 3: return [=] { fake::fence(label, fake::openmp), fake::fence(label, fake::serial); };
    case 4: return [=] { fake::copy(label, source, bytes, space); };
    case 5:
      return [=] {
        fake::copy(label, source, bytes, "Host", space);
        fake::fence("Kokkos::deep_copy: copy between contiguous views, pre view equality check");
        fake::fence("Kokkos::deep_copy: copy between contiguous views, post deep copy fence");
      };
    case 6:
      return
          [=] { fake::copy(label, "Scalar", bytes), fake::fence("Kokkos::deep_copy: scalar copy, post copy fence"); };
    case 7: return [=] { fake::launch_around(label, id | 1U, [&] { fake::fence("Kokkos::Impl::prepare", id); }); };
    case 8: return [] { fake::mpi_call("MPI_Send"); };
    case 9: return [=] { fake::mark("mark"); };
    case 10: return [=] { fake::fence("HostSpace fence", id); };
    default: {
      const std::vector<Step> inside = {random_step(random, depth + 1), random_step(random, depth + 1)};
      return [=] { fake::in_region("in " + label, [&] { inside[0](), inside[1](); }); };
    }
  }
}

// A loop that now and then does something else, leaves a region too many, or is read.
void run_loop(unsigned seed, const detail::Recorder& recorder) {
  std::mt19937 random(seed);
  std::vector<Step> body(1 + (random() % 6));
  for (Step& step : body) step = random_step(random, 0);
  for (int lap = 0; lap < 30; ++lap) {
    for (const Step& step : body) {
      const auto chance = random() % 150;
      if (chance < 6) random_step(random, 0)();
      if (chance == 6) fake::pop();
      if (chance == 7) std::ignore = recorder.snapshot();
      if (chance == 8) fake::times(1, step);
      if (chance > 10) step();
    }
  }
}

}  // namespace

TEST(RepeatedEvents, CountAsTheLongWayDoes) {
  const detail::AtExit restore([] { detail::allow_fast_paths(true); });
  detail::RecorderOptions options;
  options.logs_order = true;
  for (unsigned seed = 0; seed < 300; ++seed) {
    std::vector<std::string> results;
    for (const bool allowed : {true, false}) {
      detail::allow_fast_paths(allowed);
      detail::Recorder recorder(options);
      recorder.start();
      run_loop(seed, recorder);
      results.push_back(contents(recorder.snapshot()));
    }
    ASSERT_EQ(results[0], results[1]) << "seed " << seed;
  }
}

TEST(RepeatedEvents, TakeTheFastPathOnlyWithOneObserver) {
  const auto fast_paths_taken = [] {
    const std::string label = "f";
    int taken = 0;
    for (int i = 0; i < 10; ++i) {
      const void* const frame = detail::StackCache::own_frame();
      if (detail::take_fast_path<&detail::ThreadLog::repeat_fence>(frame, label.c_str(), 1U)) {
        ++taken;
      } else {
        detail::notify<detail::fence_channel, &detail::Observer::fence>(frame, label.c_str(), 1U);
      }
    }
    return taken;
  };
  const Counts counts = fake::record(
      [&] {
        EXPECT_EQ(fast_paths_taken(), 7);
        EXPECT_EQ(fake::record([&] { EXPECT_EQ(fast_paths_taken(), 0); })[fences()], 10);
        EXPECT_GT(fast_paths_taken(), 7);
      },
      {});
  EXPECT_EQ(counts[fences()], 30);
}

TEST(RepeatedEvents, KeepTheirStacksAndBytesInOrder) {
  detail::RecorderOptions options;
  options.logs_order = true;
  const Counts counts = fake::record(
      [] {
        fake::times(5, [] { fake::copy("a", "b", 8); });
        fake::times(5, [] { fake::copy("a", "b", 0); });
      },
      options);
  const std::vector<detail::Occurrence>& events = counts.table().order.events;
  ASSERT_EQ(events.size(), 10U);
  EXPECT_NE(events[0].stack, events[5].stack);
  for (std::size_t i = 0; i < events.size(); ++i) {
    EXPECT_EQ(events[i].stack, events[i / 5 * 5].stack) << i;
    EXPECT_EQ(events[i].bytes, i < 5 ? 8 : 0) << i;
  }
}
