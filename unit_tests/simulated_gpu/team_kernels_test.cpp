#include <numeric>

#include "simulated_gpu/support.hpp"

namespace {

using Teams = Kokkos::TeamPolicy<>;
using Member = Teams::member_type;
using Scratch = Kokkos::View<int*, Gpu::scratch_memory_space, Kokkos::MemoryUnmanaged>;

class TeamSizes : public ::testing::TestWithParam<int> {
 protected:
  /// Expects `is_right(member)` to be true for every thread.
  template <class Check>
  static void expect_in_each_thread(const Teams& teams, const Check& is_right) {
    int right = 0;
    Kokkos::parallel_reduce(
        teams, KOKKOS_LAMBDA(const Member& member, int& count) { count += is_right(member) ? 1 : 0; }, right);
    EXPECT_EQ(right, teams.league_size() * teams.team_size());
  }
};
INSTANTIATE_TEST_SUITE_P(TeamKernels, TeamSizes, ::testing::Values(1, 2, 33, 1024));

TEST_P(TeamSizes, RunEachThreadOnce) {
  const int size = GetParam();
  const int threads = 3 * size;
  const Ints visits("visits", threads);
  Kokkos::parallel_for(
      Teams(3, size), KOKKOS_LAMBDA(const Member& member) {
        ++visits((member.league_rank() * member.team_size()) + member.team_rank());
      });
  EXPECT_EQ(on_host(visits), std::vector<int>(visits.size(), 1));
}

TEST_P(TeamSizes, ShareScratchAcrossABarrier) {
  const int size = GetParam();
  Teams teams(3, size);
  teams.set_scratch_size(0, Kokkos::PerTeam(Scratch::shmem_size(size)));
  teams.set_scratch_size(1, Kokkos::PerThread(Scratch::shmem_size(2)));
  expect_in_each_thread(teams, [=](const Member& member) {
    const int rank = member.team_rank();
    const Scratch shared(member.team_scratch(0), size);
    const Scratch own(member.thread_scratch(1), 2);
    shared(rank) = rank + member.league_rank();
    own(0) = own(1) = -rank;
    member.team_barrier();
    return shared(size - 1 - rank) == size - 1 - rank + member.league_rank() && own(0) == -rank && own(1) == -rank;
  });
}

TEST_P(TeamSizes, ReduceScanAndBroadcast) {
  const int size = GetParam();
  expect_in_each_thread(Teams(2, size), [=](const Member& member) {
    int sum = 0;
    Kokkos::parallel_reduce(
        Kokkos::TeamThreadRange(member, 50),
        [&](int i, int& outer) {
          int inner = 0;
          Kokkos::parallel_reduce(Kokkos::ThreadVectorRange(member, i), [](int, int& count) { ++count; }, inner);
          outer += inner;
        },
        sum);
    int highest = member.team_rank();
    member.team_reduce(Kokkos::Max<int>(highest));
    int sent = member.team_rank() * 3;
    member.team_broadcast(sent, size / 2);
    int total = 0;
    bool prefixes_right = true;
    Kokkos::parallel_scan(
        Kokkos::TeamThreadRange(member, 50),
        [&](int i, int& prefix, bool is_final) {
          prefixes_right = prefixes_right && (!is_final || prefix == 2 * i);
          prefix += 2;
        },
        total);
    int once = 0;
    Kokkos::single(Kokkos::PerTeam(member), [](int& value) { value = 7; }, once);
    return sum == 1225 && highest == size - 1 && sent == size / 2 * 3 && prefixes_right && total == 100 && once == 7;
  });
}

TEST_P(TeamSizes, ABarrierDoesNotWaitForThreadsThatHaveEnded) {
  const int size = GetParam();
  const Ints arrivals("arrivals", 3);
  expect_in_each_thread(Teams(3, size), [=](const Member& member) {
    if (member.team_rank() % 2 == 0) return true;
    ++arrivals(member.league_rank());
    member.team_barrier();
    if (member.team_rank() % 4 == 1) return true;
    member.team_barrier();
    return arrivals(member.league_rank()) == size / 2;
  });
}

TEST_P(TeamSizes, HoldDistinctTokensAtOnce) {
  const Kokkos::Experimental::UniqueToken<Gpu> tokens;
  const Ints holders("holders", tokens.size());
  expect_in_each_thread(Teams(4, GetParam()), [=](const Member& member) {
    const int token = tokens.acquire();
    const int others = Kokkos::atomic_fetch_add(&holders(token), 1);
    member.team_barrier();
    Kokkos::atomic_dec(&holders(token));
    tokens.release(token);
    return others == 0;
  });
}

TEST(TeamKernels, RefuseWhatAGpuRefuses) {
  EXPECT_THROW(Teams(1, 64, 32), std::runtime_error);
  const auto nothing = KOKKOS_LAMBDA(const Member&){};
  EXPECT_THROW(Kokkos::parallel_for(Teams(1, 1).set_scratch_size(0, Kokkos::PerTeam(170000)), nothing),
               std::runtime_error);
  EXPECT_EQ(Teams(1, Kokkos::AUTO, 8).team_size_max(nothing, Kokkos::ParallelForTag()), 128);
  EXPECT_EQ(Teams(1, 1).set_scratch_size(0, Kokkos::PerThread(1000)).team_size_max(nothing, Kokkos::ParallelForTag()),
            KOKKOS_VERSION >= 50200 ? 128 : 32);
}

}  // namespace
