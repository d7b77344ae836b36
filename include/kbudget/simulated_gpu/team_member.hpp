// One thread of a team, as a kernel sees it.
#pragma once

#include <impl/Kokkos_HostThreadTeam.hpp>
#include <memory>

#include "execution_space.hpp"
#include "join_in_pairs.hpp"

namespace kbudget::detail::gpu {

/// Kokkos' nested ranges for host teams work with it. Each thread has one vector lane.
class TeamMember {
 public:
  using execution_space = SimulatedGPU;
  using scratch_memory_space = SimulatedGPU::scratch_memory_space;
  using team_handle = TeamMember;
  using thread_team_member = TeamMember;
  using host_thread_team_member = TeamMember;

  TeamMember(const scratch_memory_space& scratch, int league_rank, int league_size, int team_rank, int team_size)
      : scratch_(scratch),
        league_rank_(league_rank),
        league_size_(league_size),
        team_rank_(team_rank),
        team_size_(team_size) {}

  [[nodiscard]] int league_rank() const noexcept { return league_rank_; }
  [[nodiscard]] int league_size() const noexcept { return league_size_; }
  [[nodiscard]] int team_rank() const noexcept { return team_rank_; }
  [[nodiscard]] int team_size() const noexcept { return team_size_; }

  // NOLINTBEGIN(modernize-use-nodiscard): programs may drop these results on Kokkos' own backends
  const scratch_memory_space& team_shmem() const { return team_scratch(0); }
  const scratch_memory_space& team_scratch(int level) const { return scratch_.set_team_thread_mode(level, 1, 0); }
  const scratch_memory_space& thread_scratch(int level) const {
    return scratch_.set_team_thread_mode(level, team_size_, team_rank_);
  }
  // NOLINTEND(modernize-use-nodiscard)

  void team_barrier() const {
    if (team_size_ > 1) driver::meet_team(nullptr);
  }

  template <class Value>
  void team_broadcast(Value& value, int source_rank) const {
    combine(value, [&](const auto& for_each) {
      const Value* source = &value;
      for_each([&](int rank, Value& theirs) { source = rank == source_rank ? &theirs : source; });
      for_each([&](int rank, Value& theirs) {
        if (rank != source_rank) theirs = *source;
      });
    });
  }

  template <class Function, class Value>
  void team_broadcast(const Function& function, Value& value, int source_rank) const {
    if (team_rank_ == source_rank) function(value);
    team_broadcast(value, source_rank);
  }

  template <class Reducer>
  void team_reduce(const Reducer& reducer) const {
    team_reduce(reducer, reducer.reference());
  }

  template <class Reducer>
  void team_reduce(const Reducer& reducer, typename Reducer::value_type value) const {
    reduce(value, [&](auto& sum, const auto& term) { reducer.join(sum, term); });
    reducer.reference() = value;
  }

  template <class Reducer>
  void impl_team_reduce(const Reducer& reducer, typename Reducer::value_type& value) const {
    reduce(value, [&](auto& sum, const auto& term) { reducer.join(&sum, &term); });
  }

  /// The sum of the values of the lower ranks. With `total`, the team's sum is added to it, and its old value to each
  /// result.
  template <class Value>
  Value team_scan(const Value& value, Value* total = nullptr) const {
    Value result = value;
    const auto scan = [&](const auto& for_each) {
      Value sum{};
      for_each([&](int /*rank*/, Value& theirs) {
        const Value term = theirs;
        theirs = sum;
        sum += term;
      });
      if (total == nullptr) return;
      const Value before = Kokkos::atomic_fetch_add(total, sum);
      for_each([&](int /*rank*/, Value& theirs) { theirs += before; });
    };
    if (team_size_ == 1) scan([&](const auto& visit) { visit(0, result); });
    combine(result, scan);
    return result;
  }

 private:
  /// In a team of several, one thread calls `work(for_each)`, where `for_each(visit)` calls `visit(rank, value)` in
  /// order.
  template <class Value, class Work>
  void combine(Value& value, const Work& work) const {
    if (team_size_ == 1) return;
    void* const* const values = driver::meet_team(std::addressof(value));
    if (values == nullptr) return;
    work([&](const auto& visit) {
      for (int rank = 0; rank < team_size_; ++rank)
        if (values[rank] != nullptr) visit(rank, *static_cast<Value*>(values[rank]));
    });
  }

  template <class Value, class Join>
  void reduce(Value& value, const Join& join) const {
    if (team_size_ == 1) return;
    Value mine = value;  // a copy, so that `value` can stay in a register while the thread computes it
    combine(mine, [&](const auto& for_each) {
      const Value* const total = join_in_pairs<Value>(for_each, join);
      for_each([&](int /*rank*/, Value& theirs) {
        if (std::addressof(theirs) != total) theirs = *total;
      });
    });
    value = mine;
  }

  scratch_memory_space scratch_;
  int league_rank_;
  int league_size_;
  int team_rank_;
  int team_size_;
};

}  // namespace kbudget::detail::gpu
