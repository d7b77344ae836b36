// The loops within a team, shared out among threads and lanes as the CUDA backend does it.
#pragma once

#include <Kokkos_ExecPolicy.hpp>
#include <Kokkos_Parallel_Reduce.hpp>
#include <impl/Kokkos_FunctorAnalysis.hpp>
#include <type_traits>

#include "team_member.hpp"

namespace kbudget::detail::gpu {

enum class Among : std::uint8_t { threads, lanes, both };

template <Among Workers, class Index>
struct NestedRange {
  using index_type = Index;

  NestedRange(const TeamMember& team, Index count) : NestedRange(team, Index(), count) {}
  NestedRange(const TeamMember& team, Index first, Index past_last) : member(team), start(first), end(past_last) {}

  /// Calls `body(index)` for those of the running lane. Where they are among lanes, the lanes wait for each other
  /// before the loop, and after it if they `wait`.
  template <class Body>
  KOKKOS_FORCEINLINE_FUNCTION void visit(bool wait, const Body& body) const {
    const int lanes = Workers == Among::threads ? 1 : member.impl_lanes();
    const int threads = Workers == Among::lanes ? 1 : member.team_size();
    const int own = (Workers == Among::lanes ? 0 : member.team_rank() * lanes) +
                    (Workers == Among::threads ? 0 : member.impl_lane());
    // A narrow index must not wrap around.
    using Counter = std::conditional_t<sizeof(Index) < sizeof(int), int, Index>;
    const auto past_last = static_cast<Counter>(end);
    const auto step = static_cast<Counter>(threads * lanes);
    if (lanes > 1) driver::divide_lanes(Workers == Among::lanes);
    for (Counter i = static_cast<Counter>(start) + static_cast<Counter>(own); i < past_last; i += step)
      body(static_cast<Index>(i));
    if (lanes > 1) driver::join_lanes(wait && Workers == Among::lanes);
  }

  const TeamMember member;  ///< A copy, since Kokkos' `TeamThreadMDRange` makes ranges from a temporary.
  const Index start;
  const Index end;
};

/// The `init`, `join` and `final` of a functor or a reducer, or else those of a sum.
template <class Joiner, class Value>
using NestedReducer = typename Kokkos::Impl::FunctorAnalysis<Kokkos::Impl::FunctorPatternInterface::REDUCE,
                                                             Kokkos::TeamPolicy<SimulatedGPU>, Joiner, Value>::Reducer;

template <class Value, Among Workers, class Index, class Body, class Joiner>
KOKKOS_FORCEINLINE_FUNCTION auto reduce_nested(const NestedRange<Workers, Index>& range, const Body& body,
                                               const Joiner& joiner) {
  const NestedReducer<Joiner, Value> reducer(joiner);
  typename NestedReducer<Joiner, Value>::value_type value{};
  reducer.init(&value);
  range.visit(false, [&](Index i) { body(i, value); });
  if constexpr (Workers != Among::threads) range.member.impl_vector_reduce(reducer, value);
  if constexpr (Workers != Among::lanes) range.member.impl_team_reduce(reducer, value);
  reducer.final(&value);
  return value;
}

template <class Body>
using ScannedValue =
    typename Kokkos::Impl::FunctorAnalysis<Kokkos::Impl::FunctorPatternInterface::SCAN, void, Body, void>::value_type;

/// A round at a time, each thread or lane gives the term of one index, and then gets the sum of all before it.
/// `scan(term)` gives that sum within the round, and `share(sum)` gives all the value of the last.
template <class Value, class Index, class Body, class Reducer, class Scan, class Share>
KOKKOS_FORCEINLINE_FUNCTION Value scan_in_rounds(Index start, Index end, int own, int workers, const Body& body,
                                                 const Reducer& reducer, const Scan& scan, const Share& share) {
  Value before{};
  reducer.init(before);
  for (auto first = static_cast<std::int64_t>(start); first < static_cast<std::int64_t>(end); first += workers) {
    const bool has_index = first + own < static_cast<std::int64_t>(end);
    Value term{};
    reducer.init(term);
    if (has_index && workers > 1) body(static_cast<Index>(first + own), term, false);
    scan(term);
    reducer.join(before, term);
    if (has_index) body(static_cast<Index>(first + own), before, true);
    share(before);
  }
  return before;
}

template <class Value>
struct NestedSum {
  static void init(Value& value) { value = Value(); }
  static void join(Value& sum, const Value& term) { sum += term; }
};

template <class Value, class Index, class Body>
KOKKOS_FORCEINLINE_FUNCTION Value scan_among_threads(const NestedRange<Among::threads, Index>& range,
                                                     const Body& body) {
  const TeamMember& team = range.member;
  return scan_in_rounds<Value>(
      range.start, range.end, team.team_rank(), team.team_size(), body, NestedSum<Value>(),
      [&](Value& term) { term = team.team_scan(term); },
      [&](Value& sum) { team.team_broadcast(sum, team.team_size() - 1); });
}

template <class Value, class Index, class Body, class Reducer>
KOKKOS_FORCEINLINE_FUNCTION Value scan_among_lanes(const NestedRange<Among::lanes, Index>& range, const Body& body,
                                                   const Reducer& reducer) {
  const TeamMember& team = range.member;
  const auto scan = [&](const Offers<Value>& lanes) {
    Value sum{};
    reducer.init(sum);
    for (int lane = 0; lane < lanes.count; ++lane) {
      if (lanes[lane] == nullptr) continue;
      const Value term = *lanes[lane];
      *lanes[lane] = sum;
      reducer.join(sum, term);
    }
  };
  const auto share = [](const Offers<Value>& lanes) { lanes.set_all(lanes[lanes.count - 1]); };
  if (team.impl_lanes() > 1) driver::divide_lanes(true);
  const Value total = scan_in_rounds<Value>(
      range.start, range.end, team.impl_lane(), team.impl_lanes(), body, reducer,
      [&](Value& term) { team.impl_combine_in_lanes(meeting_at<Body>(0), term, scan); },
      [&](Value& sum) { team.impl_combine_in_lanes(meeting_at<Body>(1), sum, share); });
  if (team.impl_lanes() > 1) driver::join_lanes(false);
  return total;
}

/// Calls `body()` in the first lane if `is_own_turn`, while the others wait.
template <class Body>
KOKKOS_FORCEINLINE_FUNCTION void in_first_lane(const TeamMember& team, bool is_own_turn, bool wait, const Body& body) {
  const bool has_others = team.impl_lanes() > 1 && is_own_turn;
  if (has_others) driver::divide_lanes(true);
  if (is_own_turn && team.impl_lane() == 0) body();
  if (has_others) driver::join_lanes(wait);
}

}  // namespace kbudget::detail::gpu

#define KBUDGET_NESTED_RANGE(Name, workers)                                                                        \
  namespace Impl {                                                                                                 \
  template <class Index>                                                                                           \
  struct Name##BoundariesStruct<Index, kbudget::detail::gpu::TeamMember>                                           \
      : kbudget::detail::gpu::NestedRange<kbudget::detail::gpu::Among::workers, Index> {                           \
    using kbudget::detail::gpu::NestedRange<kbudget::detail::gpu::Among::workers, Index>::NestedRange;             \
  };                                                                                                               \
  }                                                                                                                \
  template <class Index>                                                                                           \
  KOKKOS_FORCEINLINE_FUNCTION Impl::Name##BoundariesStruct<Index, kbudget::detail::gpu::TeamMember> Name(          \
      const kbudget::detail::gpu::TeamMember& team, Index count) {                                                 \
    return {team, count};                                                                                          \
  }                                                                                                                \
  template <class First, class PastLast, class Index = std::common_type_t<First, PastLast>>                        \
  KOKKOS_FORCEINLINE_FUNCTION Impl::Name##BoundariesStruct<Index, kbudget::detail::gpu::TeamMember> Name(          \
      const kbudget::detail::gpu::TeamMember& team, First first, PastLast past_last) {                             \
    return {team, static_cast<Index>(first), static_cast<Index>(past_last)};                                       \
  }                                                                                                                \
  template <class Index, class Body>                                                                               \
  KOKKOS_FORCEINLINE_FUNCTION void parallel_for(                                                                   \
      const Impl::Name##BoundariesStruct<Index, kbudget::detail::gpu::TeamMember>& range, const Body& body) {      \
    range.visit(true, [&](Index i) { body(i); });                                                                  \
  }                                                                                                                \
  template <class Index, class Body, class Reducer>                                                                \
  KOKKOS_FORCEINLINE_FUNCTION std::enable_if_t<is_reducer<Reducer>::value> parallel_reduce(                        \
      const Impl::Name##BoundariesStruct<Index, kbudget::detail::gpu::TeamMember>& range, const Body& body,        \
      const Reducer& reducer) {                                                                                    \
    reducer.reference() = kbudget::detail::gpu::reduce_nested<typename Reducer::value_type>(range, body, reducer); \
  }                                                                                                                \
  template <class Index, class Body, class Value>                                                                  \
  KOKKOS_FORCEINLINE_FUNCTION std::enable_if_t<!is_reducer<Value>::value> parallel_reduce(                         \
      const Impl::Name##BoundariesStruct<Index, kbudget::detail::gpu::TeamMember>& range, const Body& body,        \
      Value& result) {                                                                                             \
    result = kbudget::detail::gpu::reduce_nested<Value>(range, body, body);                                        \
  }

namespace Kokkos {

KBUDGET_NESTED_RANGE(TeamThreadRange, threads)
KBUDGET_NESTED_RANGE(TeamVectorRange, both)
KBUDGET_NESTED_RANGE(ThreadVectorRange, lanes)
#undef KBUDGET_NESTED_RANGE

template <class Index, class Body, class Value>
KOKKOS_FORCEINLINE_FUNCTION void parallel_scan(
    const Impl::TeamThreadRangeBoundariesStruct<Index, kbudget::detail::gpu::TeamMember>& range, const Body& body,
    Value& total) {
  total = kbudget::detail::gpu::scan_among_threads<Value>(range, body);
}

template <class Index, class Body>
KOKKOS_FORCEINLINE_FUNCTION void parallel_scan(
    const Impl::TeamThreadRangeBoundariesStruct<Index, kbudget::detail::gpu::TeamMember>& range, const Body& body) {
  kbudget::detail::gpu::scan_among_threads<kbudget::detail::gpu::ScannedValue<Body>>(range, body);
}

template <class Index, class Body, class Reducer>
KOKKOS_FORCEINLINE_FUNCTION std::enable_if_t<is_reducer<Reducer>::value> parallel_scan(
    const Impl::ThreadVectorRangeBoundariesStruct<Index, kbudget::detail::gpu::TeamMember>& range, const Body& body,
    const Reducer& reducer) {
  reducer.reference() = kbudget::detail::gpu::scan_among_lanes<typename Reducer::value_type>(range, body, reducer);
}

template <class Index, class Body, class Value>
KOKKOS_FORCEINLINE_FUNCTION std::enable_if_t<!is_reducer<Value>::value> parallel_scan(
    const Impl::ThreadVectorRangeBoundariesStruct<Index, kbudget::detail::gpu::TeamMember>& range, const Body& body,
    Value& total) {
  total = kbudget::detail::gpu::scan_among_lanes<Value>(range, body, kbudget::detail::gpu::NestedSum<Value>());
}

template <class Index, class Body>
KOKKOS_FORCEINLINE_FUNCTION void parallel_scan(
    const Impl::ThreadVectorRangeBoundariesStruct<Index, kbudget::detail::gpu::TeamMember>& range, const Body& body) {
  using Value = kbudget::detail::gpu::ScannedValue<Body>;
  kbudget::detail::gpu::scan_among_lanes<Value>(range, body, kbudget::detail::gpu::NestedSum<Value>());
}

// Kokkos joins the lanes of these reductions, but only for the GPU backends that it knows.
template <class Rank, class Body, class Value>
KOKKOS_FORCEINLINE_FUNCTION void parallel_reduce(
    const ThreadVectorMDRange<Rank, kbudget::detail::gpu::TeamMember>& range, const Body& body, Value& result) {
  result = Value{};
  Impl::md_parallel_impl<Rank>(range, body, result);
  range.team.vector_reduce(Sum<Value, kbudget::SimulatedGPU>(result));
}

template <class Rank, class Body, class Value>
KOKKOS_FORCEINLINE_FUNCTION void parallel_reduce(const TeamVectorMDRange<Rank, kbudget::detail::gpu::TeamMember>& range,
                                                 const Body& body, Value& result) {
  result = Value{};
  Impl::md_parallel_impl<Rank>(range, body, result);
  range.team.vector_reduce(Sum<Value, kbudget::SimulatedGPU>(result));
  range.team.team_reduce(Sum<Value, kbudget::SimulatedGPU>(result));
}

KOKKOS_FORCEINLINE_FUNCTION Impl::ThreadSingleStruct<kbudget::detail::gpu::TeamMember> PerTeam(
    const kbudget::detail::gpu::TeamMember& team) {
  return {team};
}

KOKKOS_FORCEINLINE_FUNCTION Impl::VectorSingleStruct<kbudget::detail::gpu::TeamMember> PerThread(
    const kbudget::detail::gpu::TeamMember& team) {
  return {team};
}

template <class Body>
KOKKOS_FORCEINLINE_FUNCTION void single(const Impl::ThreadSingleStruct<kbudget::detail::gpu::TeamMember>& once,
                                        const Body& body) {
  kbudget::detail::gpu::in_first_lane(once.team_member, once.team_member.team_rank() == 0, true, [&] { body(); });
}

template <class Body>
KOKKOS_FORCEINLINE_FUNCTION void single(const Impl::VectorSingleStruct<kbudget::detail::gpu::TeamMember>& once,
                                        const Body& body) {
  kbudget::detail::gpu::in_first_lane(once.team_member, true, true, [&] { body(); });
}

template <class Body, class Value>
KOKKOS_FORCEINLINE_FUNCTION void single(
    const Impl::ThreadSingleStruct<kbudget::detail::gpu::TeamMember>& once, const Body& body, Value& value,
    kbudget::detail::gpu::Line line = kbudget::detail::gpu::Line(__builtin_LINE())) {
  const kbudget::detail::gpu::TeamMember& team = once.team_member;
  kbudget::detail::gpu::in_first_lane(team, team.team_rank() == 0, false, [&] { body(value); });
  team.team_broadcast(value, 0, line);
}

template <class Body, class Value>
KOKKOS_FORCEINLINE_FUNCTION void single(const Impl::VectorSingleStruct<kbudget::detail::gpu::TeamMember>& once,
                                        const Body& body, Value& value) {
  namespace gpu = kbudget::detail::gpu;
  gpu::in_first_lane(once.team_member, true, false, [&] { body(value); });
  once.team_member.impl_combine_in_lanes(gpu::meeting_at<Body>(0), value,
                                         [](const gpu::Offers<Value>& lanes) { lanes.set_all(lanes[0]); });
}

}  // namespace Kokkos
