// The expected answers are those in the source of each release's CUDA backend.

#include "simulated_gpu/support.hpp"

namespace {

using AnyTeam = Kokkos::TeamPolicy<>::member_type;

struct DoNothing {
  KOKKOS_FUNCTION void operator()(const AnyTeam& /*team*/) const {}
  KOKKOS_FUNCTION void operator()(int /*row*/, int /*column*/) const {}
};

struct CountThreads {
  using value_type = int[];  // NOLINT(modernize-avoid-c-arrays)
  int value_count = 2;

  KOKKOS_FUNCTION void operator()(const AnyTeam& /*team*/, int* counts) const { ++counts[1]; }
};

TEST(Teams, ASumOverManyThreadsRoundsAsLittleAsOnAGpu) {
  for (const int threads : {1000, 1024}) {
    float sum = 0;
    Kokkos::parallel_reduce(
        Kokkos::TeamPolicy<>(1, threads), KOKKOS_LAMBDA(const AnyTeam&, float& part) { part += 2.8F; }, sum);
    EXPECT_FLOAT_EQ(sum, 2.8F * static_cast<float>(threads));

    Kokkos::parallel_reduce(
        Kokkos::TeamPolicy<>(1, threads),
        KOKKOS_LAMBDA(const AnyTeam& team, float& part) {
          float of_team = 2.8F;
          team.team_reduce(Kokkos::Sum<float>(of_team));
          if (team.team_rank() == 7) part += of_team;
        },
        sum);
    EXPECT_FLOAT_EQ(sum, 2.8F * static_cast<float>(threads));
  }
}

template <class Policy>
bool launches(const Policy& policy) {
  try {
    Kokkos::parallel_for(policy, DoNothing());
  } catch (const std::runtime_error&) {
    return false;
  }
  return true;
}

TEST(Limits, OfATeamFollowItsLaunchBounds) {
  using Bounded = Kokkos::TeamPolicy<Kokkos::LaunchBounds<128>>;
  EXPECT_TRUE(launches(Bounded(1, 128)));
  EXPECT_FALSE(launches(Bounded(1, 512)));
  EXPECT_FALSE(launches(Bounded(1, 32, 8)));
  EXPECT_EQ(Bounded(1, 1, 4).team_size_max(DoNothing(), Kokkos::ParallelForTag()), 32);
}

TEST(Limits, OfAReductionIntoAnArray) {
  using Policy = Kokkos::TeamPolicy<>;
  const auto threads_of = [](const Policy& policy) {
    std::array<int, 2> counts{};
    Kokkos::parallel_reduce(policy, CountThreads(), Kokkos::View<int*, Kokkos::HostSpace>(counts.data(), 2));
    return counts[1];
  };
  EXPECT_THROW(threads_of(Policy(1, 3, 4)), std::runtime_error);
  EXPECT_THROW(threads_of(Policy(1, 32, 4)), std::runtime_error);
  EXPECT_THROW(threads_of(Policy(1, 16)), std::runtime_error);
  EXPECT_THROW(threads_of(Policy(1, 48)), std::runtime_error);
  EXPECT_EQ(threads_of(Policy(2, 64)), 128);
  EXPECT_GE(threads_of(Policy(1, Kokkos::AUTO)), 1);
  const int recommended = Policy(1, 1).team_size_recommended(CountThreads(), Kokkos::ParallelReduceTag());
  EXPECT_GE(recommended, 32);
  EXPECT_EQ(threads_of(Policy(1, recommended)), recommended);
}

TEST(Limits, OfScratchAreThoseOfThisRelease) {
  const auto has = [](int level, std::size_t bytes) {
    return launches(Kokkos::TeamPolicy<>(1, 1).set_scratch_size(level, Kokkos::PerTeam(bytes)));
  };
  constexpr std::size_t kib = 1024;
  for (const int level : {0, 1}) EXPECT_TRUE(has(level, Kokkos::TeamPolicy<>::scratch_size_max(level)));
  EXPECT_TRUE(has(0, 47 * kib));
  EXPECT_EQ(has(0, 50000), KOKKOS_VERSION >= 50200);
  EXPECT_EQ(has(0, 161 * kib), KOKKOS_VERSION >= 50200);
  EXPECT_FALSE(has(0, 163 * kib));
  EXPECT_EQ(has(1, 80 * kib * kib), KOKKOS_VERSION < 50100 || KOKKOS_VERSION >= 50200);
  EXPECT_EQ(has(1, 100 * kib * kib), KOKKOS_VERSION < 50100);
}

TEST(LimitsDeathTest, OfATile) {
  GTEST_FLAG_SET(death_test_style, "threadsafe");
  using Tiles = Kokkos::MDRangePolicy<Kokkos::Rank<2>>;
  using Bounded = Kokkos::MDRangePolicy<Kokkos::Rank<2>, Kokkos::LaunchBounds<128>>;
  const Tiles unset({0, 0}, {5000, 2});
  EXPECT_EQ(unset.max_total_tile_size(), 512);
  const auto recommended = unset.tile_size_recommended();
  EXPECT_LE(recommended[0] * recommended[1], 512);
  EXPECT_TRUE(launches(Tiles({0, 0}, {9, 9}, {32, 16})));
  EXPECT_TRUE(launches(Bounded({0, 0}, {900, 9})));
  EXPECT_DEATH(launches(Tiles({0, 0}, {9, 9}, {64, 64})), "smaller tile");
  EXPECT_DEATH(launches(Tiles({0, 0}, {9, 9}, {64, 32})), "smaller tile");
  EXPECT_DEATH(launches(Bounded({0, 0}, {9, 9}, {16, 16})), "LaunchBounds allow 128");
}

}  // namespace
