// Kernels over a RangePolicy, an MDRangePolicy or a WorkGraphPolicy.
#pragma once

#include <KokkosExp_MDRangePolicy.hpp>
#include <Kokkos_Parallel.hpp>
#include <Kokkos_Parallel_Reduce.hpp>
#include <impl/Kokkos_FunctorAnalysis.hpp>

#include "iteration_clock.hpp"
#include "reductions.hpp"
#include "tiles.hpp"

namespace Kokkos {

template <class... Properties>
class WorkGraphPolicy;

}  // namespace Kokkos

// NOLINTBEGIN(modernize-pass-by-value): Kokkos passes references, and users' functors need not be movable
namespace kbudget::detail::gpu {

/// How to visit the indices of a policy: `visit` calls `body(indices...)` for some iterations, unless it must stop.
template <class Policy>
struct Indices;

template <class... Properties>
struct Indices<Kokkos::RangePolicy<Properties...>> {
  using Policy = Kokkos::RangePolicy<Properties...>;
  static constexpr bool launches_empty_reductions = true;
  static constexpr const char* result_fence =
      "Kokkos::Impl::ParallelReduce<SimulatedGPU, RangePolicy>::execute: Result Not Device Accessible";

  static driver::IndexSpace space_of(const Policy& policy) {
    const auto begin = static_cast<std::int64_t>(policy.begin());
    return {1, {begin}, {std::max<std::int64_t>(static_cast<std::int64_t>(policy.end()) - begin, 0)}, true};
  }

  template <class Body>
  KOKKOS_FORCEINLINE_FUNCTION static void visit(const driver::IndexSpace& space, Units some, const Body& body) {
    using Index = typename Policy::member_type;
    const driver::IterationClock clock = driver::iteration_clock();
    const auto end = static_cast<Index>(space.lower[0] + some.end);
    for (auto i = static_cast<Index>(space.lower[0] + some.begin); i < end && begin_iteration(clock); ++i)
      body(Index(i));
  }
};

// Tiles only set the order of the indices, which Kokkos does not promise, so they are ignored.
template <class... Properties>
struct Indices<Kokkos::MDRangePolicy<Properties...>> {
  using Policy = Kokkos::MDRangePolicy<Properties...>;
  static constexpr bool launches_empty_reductions = false;
  static constexpr const char* result_fence =
      "Kokkos::Impl::ParallelReduce<SimulatedGPU, MDRangePolicy>::execute: Result Not Device Accessible";

  static driver::IndexSpace space_of(const Policy& policy) {
    driver::IndexSpace space{rank, {}, {}, fastest == 0};
    for (std::size_t i = 0; i < rank; ++i) {
      space.lower[i] = policy.m_lower[i];
      space.extents[i] = std::max<std::int64_t>(policy.m_upper[i] - policy.m_lower[i], 0);
    }
    return space;
  }

  template <class Body>
  KOKKOS_FORCEINLINE_FUNCTION static void visit(const driver::IndexSpace& space, Units some, const Body& body) {
    visit_rows(std::make_index_sequence<rank>(), space, some, body);
  }

 private:
  static constexpr auto rank = static_cast<std::size_t>(Policy::rank);
  static constexpr std::size_t fastest = Policy::inner_direction == Kokkos::Iterate::Left ? 0 : rank - 1;
  using Index = typename Policy::index_type;
  // Bounds may be negative even where the index type is unsigned.
  using Counter = std::conditional_t<sizeof(Index) <= sizeof(int), int, std::int64_t>;

  /// The axes from the fastest to the slowest.
  static constexpr std::size_t axis(std::size_t level) { return fastest == 0 ? level : fastest - level; }

  template <std::size_t... Axes, class Body>
  KOKKOS_FORCEINLINE_FUNCTION static void visit_rows(std::index_sequence<Axes...> /*axes*/,
                                                     const driver::IndexSpace& space, Units some, const Body& body) {
    using Point = Kokkos::Array<Counter, rank>;
    const Point lower{static_cast<Counter>(space.lower[Axes])...};
    const Point upper{static_cast<Counter>(space.lower[Axes] + space.extents[Axes])...};
    const driver::IterationClock clock = driver::iteration_clock();
    Point at = lower;
    std::int64_t rest = some.begin;
    for (std::size_t level = 0; level < rank; ++level) {
      at[axis(level)] += static_cast<Counter>(rest % space.extents[axis(level)]);
      rest /= space.extents[axis(level)];
    }
    for (std::int64_t left = some.end - some.begin; left > 0;) {
      const Point start = at;
      const auto length = static_cast<Counter>(std::min<std::int64_t>(upper[fastest] - start[fastest], left));
      for (Counter i = start[fastest]; i < start[fastest] + length; ++i) {
        if (!begin_iteration(clock)) return;
        body(static_cast<Index>(Axes == fastest ? i : start[Axes])...);
      }
      left -= length;
      at[fastest] = lower[fastest];
      for (std::size_t level = 1; level < rank && ++at[axis(level)] == upper[axis(level)]; ++level)
        at[axis(level)] = lower[axis(level)];
    }
  }
};

inline std::int64_t count_iterations(const driver::IndexSpace& space) {
  std::int64_t count = 1;
  for (std::size_t i = 0; i < space.rank; ++i) count *= space.extents[i];
  return count;
}

/// Runs all iterations in about `pieces` pieces. `body()` takes them from the driver.
template <class Body>
void run_iterations(driver::Work::Kind kind, int workers, const driver::IndexSpace& space, int pieces,
                    const Body& body) {
  const std::int64_t count = count_iterations(space);
  run_workers(workers,
              {kind, code_of(body), {0, count}, std::max<std::int64_t>((count + pieces - 1) / pieces, 1), &space});
}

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
    const driver::IndexSpace space = Indices<Policy>::space_of(policy_);
    if (count_iterations(space) == 0) return;
    const Launch running(closure, policy_.space(), sizeof(functor_) + sizeof(policy_));
    run_iterations(driver::Work::Kind::iterations, worker_count(), space, 1, [&] {
      with_local_copy(functor_, [&](const Functor& own) {
        const Units all = driver::next_iterations();
        Indices<Policy>::visit(space, all, [&](auto... indices) { call<Policy>(own, std::move(indices)...); });
      });
    });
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
    const driver::IndexSpace space = Range::space_of(policy_);
    const std::int64_t count = count_iterations(space);
    const reducer_type& reducer = functor_.get_reducer();
    if (!Range::launches_empty_reductions && count == 0 && result_.set_without_kernel(reducer)) return;
    const int parts = parts_for(reducer, count);
    result_.compute(closure, functor_, policy_, Range::result_fence, parts, [&](int workers, const auto& values) {
      run_iterations(driver::Work::Kind::iterations, workers, space, parts, [&] {
        with_local_copy(functor_.get_functor(), [&](const functor_type& own) {
          const int first = driver::running_worker() * parts;
          for (int piece = 0;; piece = (piece + 1) % parts) {
            const Units some = driver::next_iterations();
            if (some.empty()) return;
            add_part(reducer, values[first + piece], [&](auto&& value) {
              Range::visit(space, some, [&](auto... indices) { call<Policy>(own, std::move(indices)..., value); });
            });
          }
        });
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
    const driver::IndexSpace space = Indices<Policy>::space_of(policy_);
    const std::int64_t count = count_iterations(space);
    if (count == 0 && total_ == nullptr) return;
    const Reducer& reducer = functor_.get_reducer();
    const int workers = count < worker_count() ? 1 : worker_count();
    // The sum of each worker's iterations, the sum of all before them, and the total.
    const Values<Reducer> values(reducer, (2 * workers) + 1);
    const auto pass = [&](int pieces, bool gives_sums, bool is_final) {
      run_iterations(driver::Work::Kind::iterations_in_order, workers, space, pieces, [&] {
        const int worker = driver::running_worker();
        scan_pieces(space, gives_sums, is_final, values[is_final ? workers + worker : worker],
                    worker + 1 == workers ? values[2 * workers] : nullptr);
      });
    };

    const Launch running(closure, policy_.space(), sizeof(functor_) + sizeof(policy_));
    Launch::run_once([&] { values.initialize(); });
    if (workers > 1) {
      pass(1, true, false);
      Launch::run_once([&] {
        for (int i = 1; i < workers; ++i) {
          reducer.copy(values[workers + i], values[workers + i - 1]);
          reducer.join(values[workers + i], values[i - 1]);
        }
      });
    }
    pass(splits_like_gpu() ? static_cast<int>(std::clamp<std::int64_t>((count + 1) / 2, 1, 256)) : 1, splits_like_gpu(),
         true);
    Launch::store_result(total_, values[2 * workers], values.bytes_each());
  }

 private:
  using Element = typename Reducer::value_type;

  /// As on a GPU, the calls that are not final give the sum of a piece, and only such sums are joined to `before`.
  KOKKOS_FORCEINLINE_FUNCTION void scan_pieces(const driver::IndexSpace& space, bool gives_sums, bool is_final,
                                               Element* before, Element* total) const {
    const Reducer& reducer = functor_.get_reducer();
    with_local_copy(functor_.get_functor(), [&](const Functor& own) {
      for (Units some = driver::next_iterations(); !some.empty(); some = driver::next_iterations()) {
        with_new_value(reducer, [&](Element* sum) {
          with_new_value(reducer, [&](Element* prefix) {
            reducer.copy(prefix, before);
            Indices<Policy>::visit(space, some, [&](auto index) {
              if (gives_sums) call<Policy>(own, decltype(index)(index), argument_for<Reducer>(sum), false);
              if (is_final) call<Policy>(own, decltype(index)(index), argument_for<Reducer>(prefix), true);
            });
            if (total != nullptr) reducer.copy(total, prefix);
          });
          reducer.join(before, sum);
        });
      }
    });
  }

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
    gpu::Launch::run_once([&] {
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
