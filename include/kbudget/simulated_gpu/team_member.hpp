// One lane of one thread of a team, as a kernel sees it.
#pragma once

#include <impl/Kokkos_HostThreadTeam.hpp>
#include <memory>

#include "execution_space.hpp"

namespace kbudget::detail::gpu {

/// Lanes need the backend's own nested ranges, which Kokkos' headers see only if it is the default. Otherwise Kokkos'
/// ranges for host teams serve.
#ifdef KBUDGET_SIMULATED_GPU
inline constexpr bool has_lanes = true;
#else
inline constexpr bool has_lanes = false;
#endif

/// Tells one collective from others on its line.
template <class... Parts>
driver::Meeting meeting_at(int line) {
  static const char operation = 0;
  return {&operation, line};
}

/// The values that threads or lanes have brought to a meeting.
template <class Value>
struct Offers {
  void* const* all;
  int count;
  int step;

  /// Null for one that is not at the meeting.
  Value* operator[](int i) const { return static_cast<Value*>(all[std::ptrdiff_t{i} * step]); }

  /// Joins them in pairs, as a GPU does, and returns the one that has the total.
  template <class Join>
  [[nodiscard]] Value* join_all(const Join& join) const {
    int first = 0;
    while (first < count && (*this)[first] == nullptr) ++first;
    if (first == count) return nullptr;
    for (int left = count - first; left > 1; left = (left + 1) / 2) {
      for (int i = first; i < first + (left / 2); ++i) {
        const Value* const term = (*this)[i + ((left + 1) / 2)];
        if (term != nullptr) join(*((*this)[i] != nullptr ? (*this)[i] : (*this)[first]), *term);
      }
    }
    return (*this)[first];
  }

  void set_all(const Value* source) const {
    for (int i = 0; i < count && source != nullptr; ++i) {
      if (Value* const theirs = (*this)[i]; theirs != nullptr && theirs != source) *theirs = *source;
    }
  }
};

/// That of a call. It tells a collective from others, since the compiler may merge two calls or make several of one.
struct Line {
  constexpr explicit Line(int of_call) : number(of_call) {}

  int number;
};

class TeamMember {
 public:
  using execution_space = SimulatedGPU;
  using scratch_memory_space = SimulatedGPU::scratch_memory_space;
  using team_handle = TeamMember;
#ifndef KBUDGET_SIMULATED_GPU
  using thread_team_member = TeamMember;
  using host_thread_team_member = TeamMember;
#endif

  TeamMember(const scratch_memory_space& scratch, int league_rank, int league_size, int place, int team_size, int lanes)
      : scratch_(scratch),
        league_rank_(league_rank),
        league_size_(league_size),
        team_rank_(place >> __builtin_ctz(static_cast<unsigned>(lanes))),
        team_size_(team_size),
        lane_(place & (lanes - 1)),
        lanes_(lanes) {}

  [[nodiscard]] int league_rank() const noexcept { return league_rank_; }
  [[nodiscard]] int league_size() const noexcept { return league_size_; }
  [[nodiscard]] int team_rank() const noexcept { return team_rank_; }
  [[nodiscard]] int team_size() const noexcept { return team_size_; }
  [[nodiscard]] int impl_lane() const noexcept { return lane_; }
  [[nodiscard]] int impl_lanes() const noexcept { return lanes_; }

  // NOLINTBEGIN(modernize-use-nodiscard): programs may drop these results on Kokkos' own backends
  const scratch_memory_space& team_shmem() const { return team_scratch(0); }
  const scratch_memory_space& team_scratch(int level) const { return scratch_.set_team_thread_mode(level, 1, 0); }
  const scratch_memory_space& thread_scratch(int level) const {
    return scratch_.set_team_thread_mode(level, team_size_, team_rank_);
  }
  // NOLINTEND(modernize-use-nodiscard)

  void team_barrier(int line = __builtin_LINE()) const {
    if (team_size_ * lanes_ > 1) driver::meet_team({nullptr, line}, nullptr);
  }

  template <class Value>
  void team_broadcast(Value& value, const int& source_rank, Line line = Line(__builtin_LINE())) const {
    combine_in_team(meeting_at<Value>(line.number), value, [&](const Offers<Value>& threads, const Offers<Value>& all) {
      all.set_all(source_rank >= 0 && source_rank < team_size_ ? threads[source_rank] : nullptr);
    });
  }

  /// As on a GPU, each thread calls the function.
  template <class Function, class Value>
  void team_broadcast(const Function& function, Value& value, const int& source_rank,
                      Line line = Line(__builtin_LINE())) const {
    function(value);
    team_broadcast(value, source_rank, line);
  }

  template <class Reducer>
  void team_reduce(const Reducer& reducer, Line line = Line(__builtin_LINE())) const {
    team_reduce(reducer, reducer.reference(), line);
  }

  template <class Reducer>
  void team_reduce(const Reducer& reducer, typename Reducer::value_type value,
                   Line line = Line(__builtin_LINE())) const {
    reduce_in_team(meeting_at<Reducer>(line.number), value,
                   [&](auto& sum, const auto& term) { reducer.join(sum, term); });
    reducer.reference() = value;
  }

  template <class Reducer>
  void impl_team_reduce(const Reducer& reducer, typename Reducer::value_type& value) const {
    reduce_in_team(meeting_at<Reducer>(0), value, [&](auto& sum, const auto& term) { reducer.join(&sum, &term); });
  }

  template <class Reducer>
  void vector_reduce(const Reducer& reducer) const {
    vector_reduce(reducer, reducer.reference());
  }

  template <class Reducer>
  void vector_reduce(const Reducer& reducer, typename Reducer::value_type value) const {
    reduce_in_lanes(meeting_at<Reducer>(0), value, [&](auto& sum, const auto& term) { reducer.join(sum, term); });
    reducer.reference() = value;
  }

  template <class Reducer>
  void impl_vector_reduce(const Reducer& reducer, typename Reducer::value_type& value) const {
    reduce_in_lanes(meeting_at<Reducer>(0), value, [&](auto& sum, const auto& term) { reducer.join(&sum, &term); });
  }

  /// The sum of the values of the lower ranks. With `total`, the team's sum is added to it, and its old value to each
  /// result.
  template <class Value>
  Value team_scan(const Value& value, Value* total = nullptr, Line line = Line(__builtin_LINE())) const {
    Value result = value;
    const auto scan = [&](const Offers<Value>& threads, const Offers<Value>& all) {
      Value sum{};
      for (int rank = 0; rank < threads.count; ++rank) {
        if (threads[rank] == nullptr) continue;
        const Value term = *threads[rank];
        *threads[rank] = sum;
        sum += term;
      }
      const Value before = total != nullptr ? Kokkos::atomic_fetch_add(total, sum) : Value{};
      for (int rank = 0; rank < threads.count; ++rank) {
        if (total != nullptr && threads[rank] != nullptr) *threads[rank] += before;
        Offers<Value>{all.all + (rank * lanes_), lanes_, 1}.set_all(threads[rank]);
      }
    };
    if (team_size_ * lanes_ == 1) {
      void* const only = std::addressof(result);
      scan({&only, 1, 1}, {&only, 1, 1});
    }
    combine_in_team(meeting_at<Value, Value>(line.number), result, scan);
    return result;
  }

  /// One lane calls `work(lanes)` with the value of each, if there are several.
  template <class Value, class Work>
  void impl_combine_in_lanes(driver::Meeting meeting, Value& value, const Work& work) const {
    if (lanes_ == 1) return;
    Value mine = value;  // a copy, so that `value` can stay in a register while the thread computes it
    if (void* const* const offers = driver::meet_lanes(meeting, std::addressof(mine))) {
      work(Offers<Value>{offers, lanes_, 1});
      driver::join_lanes(false);
    }
    value = mine;
  }

 private:
  /// One thread calls `work(threads, all)` with the values of the first lanes and of all, if there are several.
  template <class Value, class Work>
  void combine_in_team(driver::Meeting meeting, Value& value, const Work& work) const {
    if (team_size_ * lanes_ == 1) return;
    Value mine = value;
    if (void* const* const offers = driver::meet_team(meeting, std::addressof(mine))) {
      work(Offers<Value>{offers, team_size_, lanes_}, Offers<Value>{offers, team_size_ * lanes_, 1});
      driver::join_lanes(false);
    }
    value = mine;
  }

  template <class Value, class Join>
  void reduce_in_team(driver::Meeting meeting, Value& value, const Join& join) const {
    combine_in_team(meeting, value, [&](const Offers<Value>& threads, const Offers<Value>& all) {
      all.set_all(threads.join_all(join));
    });
  }

  template <class Value, class Join>
  void reduce_in_lanes(driver::Meeting meeting, Value& value, const Join& join) const {
    impl_combine_in_lanes(meeting, value, [&](const Offers<Value>& lanes) { lanes.set_all(lanes.join_all(join)); });
  }

  scratch_memory_space scratch_;
  int league_rank_;
  int league_size_;
  int team_rank_;
  int team_size_;
  int lane_;
  int lanes_;
};

}  // namespace kbudget::detail::gpu
