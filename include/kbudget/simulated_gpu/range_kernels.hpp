// Kernels over a RangePolicy, an MDRangePolicy or a WorkGraphPolicy.
#pragma once

#include <KokkosExp_MDRangePolicy.hpp>
#include <Kokkos_Parallel.hpp>
#include <Kokkos_Parallel_Reduce.hpp>
#include <impl/Kokkos_FunctorAnalysis.hpp>

#include "launch.hpp"
#include "tiles.hpp"

namespace Kokkos {

template <class... Properties>
class WorkGraphPolicy;

}  // namespace Kokkos

// NOLINTBEGIN(modernize-pass-by-value): Kokkos passes references, and users' functors need not be movable
namespace kbudget::detail::gpu {

/// How to visit the indices of a policy: `visit` calls the functor with each of some iterations', and then `extra`.
template <class Policy>
struct Indices;

template <class... Properties>
struct Indices<Kokkos::RangePolicy<Properties...>> {
  using Policy = Kokkos::RangePolicy<Properties...>;
  static constexpr bool launches_empty_reductions = true;
  static constexpr const char* result_fence =
      "Kokkos::Impl::ParallelReduce<SimulatedGPU, RangePolicy>::execute: Result Not Device Accessible";

  static Iterations all(const Policy& policy) {
    return {static_cast<std::int64_t>(policy.begin()), static_cast<std::int64_t>(policy.end())};
  }

  template <class Functor, class... Extra>
  KOKKOS_FORCEINLINE_FUNCTION static void visit(const Policy& /*policy*/, Iterations some, const Functor& functor,
                                                Extra&&... extra) {
    const LocalCopy<Functor> own(functor);
    using Index = typename Policy::member_type;
    const auto end = static_cast<Index>(some.end);
    for (auto i = static_cast<Index>(some.begin); i < end; ++i) call<Policy>(*own, Index(i), extra...);
  }
};

// An iteration is one row: all values of the index that changes fastest.
// Tiles only set the order of the indices, which Kokkos does not promise, so they are ignored.
template <class... Properties>
struct Indices<Kokkos::MDRangePolicy<Properties...>> {
  using Policy = Kokkos::MDRangePolicy<Properties...>;
  static constexpr bool launches_empty_reductions = false;
  static constexpr const char* result_fence =
      "Kokkos::Impl::ParallelReduce<SimulatedGPU, MDRangePolicy>::execute: Result Not Device Accessible";

  static Iterations all(const Policy& policy) {
    std::int64_t rows = extent(policy, fastest) > 0 ? 1 : 0;
    for (int level = 1; level < rank; ++level) rows *= extent(policy, axis(level));
    return {0, rows};
  }

  template <class Functor, class... Extra>
  KOKKOS_FORCEINLINE_FUNCTION static void visit(const Policy& policy, Iterations some, const Functor& functor,
                                                Extra&&... extra) {
    visit_rows(std::make_integer_sequence<int, rank>(), policy, some, *LocalCopy<Functor>(functor), extra...);
  }

 private:
  static constexpr int rank = Policy::rank;
  static constexpr int fastest = Policy::inner_direction == Kokkos::Iterate::Left ? 0 : rank - 1;
  using Index = typename Policy::index_type;
  // Bounds may be negative even where the index type is unsigned.
  using Counter = std::conditional_t<sizeof(Index) <= sizeof(int), int, std::int64_t>;

  /// The axes from the fastest to the slowest.
  static constexpr int axis(int level) { return fastest == 0 ? level : fastest - level; }
  static std::int64_t extent(const Policy& policy, int of) {
    return std::max<std::int64_t>(policy.m_upper[of] - policy.m_lower[of], 0);
  }

  template <int... Axes, class Functor, class... Extra>
  KOKKOS_FORCEINLINE_FUNCTION static void visit_rows(std::integer_sequence<int, Axes...> /*axes*/, const Policy& policy,
                                                     Iterations some, const Functor& functor, Extra&... extra) {
    using Point = Kokkos::Array<Counter, static_cast<std::size_t>(rank)>;
    const Point lower{static_cast<Counter>(policy.m_lower[Axes])...};
    const Point upper{static_cast<Counter>(policy.m_upper[Axes])...};
    if (some.empty()) return;
    Point at = lower;
    std::int64_t rest = some.begin;
    for (int level = 1; level < rank; ++level) {
      at[axis(level)] += static_cast<Counter>(rest % extent(policy, axis(level)));
      rest /= extent(policy, axis(level));
    }
    for (std::int64_t row = some.begin; row < some.end; ++row) {
      const Point start = at;
      for (Counter i = lower[fastest]; i < upper[fastest]; ++i)
        call<Policy>(functor, static_cast<Index>(Axes == fastest ? i : start[Axes])..., extra...);
      for (int level = 1; level < rank && ++at[axis(level)] == upper[axis(level)]; ++level)
        at[axis(level)] = lower[axis(level)];
    }
  }
};

template <class Functor, class RangePolicy>
class RangeFor : public TileLimit {
 public:
  using Policy = RangePolicy;
  using functor_type = Functor;

  RangeFor(const Functor& functor, const Policy& policy) : functor_(functor), policy_(policy) {
    require_launchable_tile(policy, /*is_a_block=*/true);
  }

  [[nodiscard]] const Policy& get_policy() const { return policy_; }

  void execute() const { launch_copy_of(*this); }

  [[gnu::noinline]] void launch(driver::Closure closure) const {
    const Iterations all = Indices<Policy>::all(policy_);
    if (all.empty()) return;
    const Launch running(closure, policy_.space(), sizeof(functor_) + sizeof(policy_));
    Launch::run(worker_count(), [&](Worker worker) { Indices<Policy>::visit(policy_, worker.part_of(all), functor_); });
  }

 private:
  Functor functor_;
  Policy policy_;
};

template <class FunctorAndReducer, class RangePolicy>
class RangeReduce : public TileLimit {
 public:
  using Policy = RangePolicy;
  using functor_type = typename FunctorAndReducer::functor_type;
  using reducer_type = typename FunctorAndReducer::reducer_type;

  template <class View>
  RangeReduce(const FunctorAndReducer& functor, const Policy& policy, const View& result)
      : functor_(functor), policy_(policy), result_(result) {
    require_launchable_tile(policy, /*is_a_block=*/false);
  }

  [[nodiscard]] const Policy& get_policy() const { return policy_; }

  void execute() const { launch_copy_of(*this); }

  [[gnu::noinline]] void launch(driver::Closure closure) const {
    using Range = Indices<Policy>;
    const Iterations all = Range::all(policy_);
    if (!Range::launches_empty_reductions && all.empty() && result_.set_without_kernel(functor_.get_reducer())) return;
    result_.compute(closure, functor_, policy_, Range::result_fence,
                    [&](Worker worker, const Values<reducer_type>& values) {
                      values.update(worker.rank, [&](auto&& value) {
                        Range::visit(policy_, worker.part_of(all), functor_.get_functor(), value);
                      });
                    });
  }

 private:
  FunctorAndReducer functor_;
  Policy policy_;
  ReductionResult<reducer_type> result_;
};

/// `Total` is void for a scan that gives no total.
template <class Functor, class Policy, class Total>
class RangeScan {
  using Reducer = typename Kokkos::Impl::FunctorAnalysis<Kokkos::Impl::FunctorPatternInterface::SCAN, Policy, Functor,
                                                         Total>::Reducer;

 public:
  RangeScan(const Functor& functor, const Policy& policy) : functor_(functor, Reducer(functor)), policy_(policy) {}

  template <class View>
  RangeScan(const Functor& functor, const Policy& policy, const View& total) : RangeScan(functor, policy) {
    total_ = total.data();
  }

  void execute() const { launch_copy_of(*this); }

  [[gnu::noinline]] void launch(driver::Closure closure) const {
    const Iterations all = Indices<Policy>::all(policy_);
    if (all.empty() && total_ == nullptr) return;
    const Reducer& reducer = functor_.get_reducer();
    const int workers = worker_count();
    const Values<Reducer> values(reducer, workers + 1);
    const auto pass = [&](Worker worker, int value, auto is_final) {
      values.update(value, [&](auto&& sum) {
        Indices<Policy>::visit(policy_, worker.part_of(all), functor_.get_functor(), sum, bool{is_final});
      });
    };

    const Launch running(closure, policy_.space(), sizeof(functor_) + sizeof(policy_));
    Launch::run(1, [&](Worker /*only*/) { values.initialize(); });
    if (workers > 1) {
      // Leaves in each worker's value the sum of the parts before its own.
      Launch::run(workers, [&](Worker worker) {
        if (worker.rank + 1 < workers) pass(worker, worker.rank + 1, std::false_type());
      });
      Launch::run(1, [&](Worker /*only*/) {
        auto* const sum = values[workers];
        for (int i = 1; i < workers; ++i) {
          reducer.join(sum, values[i]);
          reducer.copy(values[i], sum);
        }
      });
    }
    Launch::run(workers, [&](Worker worker) { pass(worker, worker.rank, std::true_type()); });
    Launch::store_result(total_, values[workers - 1], values.bytes_each());
  }

 private:
  Kokkos::Impl::CombinedFunctorReducer<Functor, Reducer> functor_;
  Policy policy_;
  void* total_ = nullptr;
};

}  // namespace kbudget::detail::gpu

namespace Kokkos::Impl {

template <class Functor, class Policy>
class ParallelFor<Functor, Policy, kbudget::SimulatedGPU> : public kbudget::detail::gpu::RangeFor<Functor, Policy> {
 public:
  using kbudget::detail::gpu::RangeFor<Functor, Policy>::RangeFor;
};

template <class Functor, class Policy>
class ParallelReduce<Functor, Policy, kbudget::SimulatedGPU>
    : public kbudget::detail::gpu::RangeReduce<Functor, Policy> {
 public:
  using kbudget::detail::gpu::RangeReduce<Functor, Policy>::RangeReduce;
};

template <class Functor, class Policy>
class ParallelScan<Functor, Policy, kbudget::SimulatedGPU>
    : public kbudget::detail::gpu::RangeScan<Functor, Policy, void> {
 public:
  using kbudget::detail::gpu::RangeScan<Functor, Policy, void>::RangeScan;
};

template <class Functor, class Policy, class Total>
class ParallelScanWithTotal<Functor, Policy, Total, kbudget::SimulatedGPU>
    : public kbudget::detail::gpu::RangeScan<Functor, Policy, Total> {
 public:
  using kbudget::detail::gpu::RangeScan<Functor, Policy, Total>::RangeScan;
};

template <class Functor, class... Properties>
class ParallelFor<Functor, WorkGraphPolicy<Properties...>, kbudget::SimulatedGPU> {
  using Policy = WorkGraphPolicy<Properties...>;

 public:
  ParallelFor(const Functor& functor, const Policy& policy) : functor_(functor), policy_(policy) {}

  void execute() const { kbudget::detail::gpu::launch_copy_of(*this); }

  [[gnu::noinline]] void launch(kbudget::detail::gpu::driver::Closure closure) const {
    namespace gpu = kbudget::detail::gpu;
    const gpu::Launch running(closure, kbudget::SimulatedGPU(), sizeof(functor_));
    gpu::Launch::run(gpu::worker_count(), [&](gpu::Worker /*worker*/) {
      for (auto item = policy_.pop_work(); item != Policy::COMPLETED_TOKEN; item = policy_.pop_work()) {
        if (item == Policy::END_TOKEN) continue;  // none is ready yet
        gpu::call<Policy>(functor_, static_cast<std::int32_t>(item));
        policy_.completed_work(item);
      }
    });
  }

 private:
  Functor functor_;
  Policy policy_;
};

}  // namespace Kokkos::Impl
// NOLINTEND(modernize-pass-by-value)
