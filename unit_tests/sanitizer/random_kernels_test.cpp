// Seeded random team kernels, against a model that compares each pair of accesses.
#include <algorithm>
#include <bitset>
#include <random>
#include <vector>

#include "sanitizer/programs.hpp"

namespace programs {
namespace {

using namespace kbudget;

enum class Does : std::uint8_t { read, write, write_one, add_atomically, barrier, give, take };

/// One step of a kernel. An access is made by one lane; `give` and `take` go through a flag, with fences.
struct Step {
  Does does;
  int team;
  int thread;
  int lane;
  int element;  ///< Or the flag.

  [[nodiscard]] bool is_access() const { return does < Does::barrier; }
};

struct Kernel {
  int teams;
  int threads;
  int lanes;
  std::vector<Step> steps;
};

constexpr std::size_t most_steps = 16;

// Each flag is given once, by an earlier step than any that takes it, so no kernel hangs.
Kernel random_kernel(std::mt19937& random) {
  const auto below = [&](int limit) { return static_cast<int>(random() % static_cast<unsigned>(limit)); };
  Kernel kernel{1 + below(3), 1 + below(3), 1 << below(2), {}};
  const int elements = 1 + below(4);
  int flags = 0;
  for (int left = 2 + below(most_steps - 2); left > 0; --left) {
    const int choice = below(12);
    Step step{choice < 7 ? static_cast<Does>(std::max(choice - 3, 0)) : Does::barrier, below(kernel.teams),
              below(kernel.threads), below(kernel.lanes), below(elements)};
    if (choice >= 10 && (flags == 0 || below(2) == 0)) {
      step.does = Does::give;
      step.element = flags++;
    } else if (choice >= 10) {
      step.does = Does::take;
      step.element = below(flags);
    }
    kernel.steps.push_back(step);
  }
  return kernel;
}

// Where several write the one value, each stands in for the others.
bool conflict(const Kernel& kernel, const Step& a, const Step& b, bool in_doubt) {
  const auto has_stand_in = [&](const Step& one) {
    return one.does == Does::write_one && std::count_if(kernel.steps.begin(), kernel.steps.end(), [&](const Step& it) {
                                            return it.does == one.does && it.element == one.element;
                                          }) > 1;
  };
  return a.is_access() && b.is_access() && a.element == b.element && (a.does != b.does || a.does == Does::write) &&
         (in_doubt || !(has_stand_in(a) || has_stand_in(b)));
}

// Each step is a vector loop of its own, so the steps of one thread are in order, and those of one step never conflict.
bool has_race(const Kernel& kernel, bool in_doubt) {
  using Steps = std::bitset<most_steps>;
  std::vector<Steps> before(kernel.steps.size());
  bool found = false;
  for (std::size_t later = 0; later < kernel.steps.size(); ++later) {
    const Step& b = kernel.steps[later];
    for (std::size_t earlier = 0; earlier < later; ++earlier) {
      const Step& a = kernel.steps[earlier];
      const bool in_team =
          a.team == b.team && (a.thread == b.thread || a.does == Does::barrier || b.does == Does::barrier);
      if (in_team || (a.does == Does::give && b.does == Does::take && a.element == b.element))
        before[later] |= Steps(before[earlier]).set(earlier);
    }
    for (std::size_t earlier = 0; earlier < later; ++earlier)
      found |= conflict(kernel, kernel.steps[earlier], b, in_doubt) && !before[later][earlier];
  }
  return found;
}

KOKKOS_FUNCTION void take_step(const Step& step, int value, const Ints& data, const Ints& flags) {
  if (step.does == Does::read && data(step.element) < 0) Kokkos::abort("negative");
  if (step.does == Does::write) data(step.element) = value;
  if (step.does == Does::write_one) data(step.element) = 1;
  if (step.does == Does::add_atomically) Kokkos::atomic_inc(&data(step.element));
  if (step.does == Does::give) Kokkos::memory_fence(), Kokkos::atomic_store(&flags(step.element), 1);
  if (step.does != Does::take) return;
  while (Kokkos::atomic_load(&flags(step.element)) == 0) {
  }
  Kokkos::memory_fence();
}

std::int64_t races_in(const Kernel& kernel) {
  const Kokkos::View<Step*, Kokkos::SharedSpace> steps("steps", kernel.steps.size());
  Kokkos::fence();
  std::copy(kernel.steps.begin(), kernel.steps.end(), steps.data());
  const Ints data("data", 4);
  const Ints flags("flags", most_steps);
  const Counts counts = run_kernel(
      Teams(kernel.teams, kernel.threads, kernel.lanes), KOKKOS_LAMBDA(const Team& team) {
        for (int i = 0; i < steps.extent_int(0); ++i) {
          const Step step = steps(i);
          if (step.team != team.league_rank()) continue;
          if (step.does == Does::barrier) team.team_barrier();
          if (step.thread != team.team_rank()) continue;
          Kokkos::parallel_for(Kokkos::ThreadVectorRange(team, step.lane + 1), [&](int lane) {
            if (lane == step.lane) take_step(step, 100 * (i + 1), data, flags);
          });
        }
      });
  EXPECT_EQ(counts[hazards()], counts[hazards().within_kernel().named("data")]);
  return counts[hazards()];
}

TEST(RandomKernels, RaceJustIfTwoConflictingAccessesAreInNoOrder) {
  std::int64_t racy = 0;
  constexpr int count = 2000;
  for (unsigned seed = 0; seed < count; ++seed) {
    std::mt19937 random(seed);
    const Kernel kernel = random_kernel(random);
    const std::int64_t races = races_in(kernel);
    racy += races;
    EXPECT_GE(races, has_race(kernel, false) ? 1 : 0) << "seed " << seed;
    EXPECT_LE(races, has_race(kernel, true) ? 1 : 0) << "seed " << seed;
  }
  EXPECT_GT(racy, count / 5);
  EXPECT_LT(racy, count * 4 / 5);
}

}  // namespace
}  // namespace programs
