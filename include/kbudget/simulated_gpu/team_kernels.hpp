// Kernels over a TeamPolicy.
#pragma once

#include <Kokkos_Parallel_Reduce.hpp>
#include <stdexcept>
#include <string>

#include "join_in_pairs.hpp"
#include "launch.hpp"
#include "team_policy.hpp"

// NOLINTBEGIN(modernize-pass-by-value): Kokkos passes references, and users' functors need not be movable
namespace kbudget::detail::gpu {

[[noreturn]] inline void refuse_team(const std::string& reason) {
  throw std::runtime_error("Kokkos::TeamPolicy<SimulatedGPU>: " + reason);
}

/// Throws if the CUDA backend would refuse such teams for a reduction into an array.
inline void require_teams_for_array(const TeamSettings& settings) {
  const int size = settings.team_size;
  if (settings.vector_length > 1) refuse_team("on a GPU, a reduction into an array needs a vector length of 1");
  if (!settings.auto_team_size && (size < warp_size || (size & (size - 1)) != 0)) {
    refuse_team("on a GPU, a reduction into an array needs a team size that is a power of two and at least 32, not " +
                std::to_string(size));
  }
}

/// The teams of one kernel.
class League {
 public:
  /// Throws if a GPU would refuse the kernel. `fast_scratch` is the bytes of level 0 for each team.
  League(const TeamSettings& settings, std::size_t fast_scratch, int max_threads)
      : size_(settings.league_size),
        team_size_(settings.team_size),
        fast_scratch_(fast_scratch),
        slow_scratch_(settings.team_scratch[1] + (static_cast<std::size_t>(team_size_) * settings.thread_scratch[1])) {
    if (team_size_ <= 0) return;
    if (fast_scratch > fast_scratch_limit(team_size_)) {
      refuse_team("insufficient shared memory: a team asks for " + std::to_string(fast_scratch) +
                  " bytes of level 0 scratch, and a GPU has " + std::to_string(fast_scratch_limit(team_size_)) +
                  "; use level 1 for the rest");
    }
    if (is_slow_scratch_limited && slow_scratch_ > slow_scratch_limit) {
      refuse_team("a team asks for " + std::to_string(slow_scratch_) + " bytes of level 1 scratch, and a GPU gives " +
                  std::to_string(slow_scratch_limit));
    }
    const int threads = team_size_ * settings.vector_length;
    if (threads > max_threads) {
      refuse_team("the team size times the vector length is " + std::to_string(threads) +
                  ", and the policy's LaunchBounds allow " + std::to_string(max_threads));
    }
    const auto resident_teams = static_cast<std::size_t>(std::clamp(size_, 0, resident_threads / threads));
    driver::reserve_team_scratch(settings.space.impl_instance(), slow_scratch_ * resident_teams);
  }

  /// An iteration is one team.
  [[nodiscard]] Iterations all() const { return {0, team_size_ > 0 ? size_ : 0}; }

  /// Calls `body(member)` for each thread of some teams.
  template <class Body>
  KOKKOS_FORCEINLINE_FUNCTION void visit(Iterations some, const Body& body) const {
    const std::size_t slow_offset = (fast_scratch_ + 255) / 256 * 256;
    char* const memory = driver::worker_scratch(slow_offset + slow_scratch_);
    const TeamMember::scratch_memory_space scratch(memory, fast_scratch_, memory + slow_offset, slow_scratch_);
    const auto begin = static_cast<int>(some.begin);
    const auto end = static_cast<int>(some.end);
    if (team_size_ == 1) {
      for (int team = begin; team < end; ++team) body(TeamMember(scratch, team, size_, 0, 1));
      return;
    }
    for (int team = begin; team < end; ++team) {
      const auto thread = [&](int rank) { body(TeamMember(scratch, team, size_, rank, team_size_)); };
      driver::run_team(team_size_, call_inlined<decltype(thread)>, &thread);
    }
  }

  [[nodiscard]] int team_size() const { return team_size_; }

 private:
  int size_;
  int team_size_;
  std::size_t fast_scratch_;
  std::size_t slow_scratch_;
};

template <class Policy, class Functor>
League league_of(const Policy& policy, const Functor& functor) {
  return {policy.impl_settings(), policy.impl_fast_scratch(functor, policy.team_size()), max_threads_of<Policy>};
}

}  // namespace kbudget::detail::gpu

namespace Kokkos::Impl {

template <class Functor, class... Properties>
class ParallelFor<Functor, TeamPolicy<Properties...>, kbudget::SimulatedGPU> {
 public:
  using Policy = TeamPolicy<Properties...>;
  using functor_type = Functor;

  ParallelFor(const Functor& functor, const Policy& policy)
      : functor_(functor), policy_(policy), league_(kbudget::detail::gpu::league_of(policy, functor)) {}

  [[nodiscard]] const Policy& get_policy() const { return policy_; }

  void execute() const { kbudget::detail::gpu::launch_copy_of(*this); }

  [[gnu::noinline]] void launch(kbudget::detail::gpu::driver::Closure closure) const {
    namespace gpu = kbudget::detail::gpu;
    if (league_.all().empty()) return;
    const gpu::Launch running(closure, policy_.space(), sizeof(functor_) + sizeof(policy_));
    gpu::Launch::run(gpu::worker_count(), [&](gpu::Worker worker) {
      league_.visit(worker.part_of(league_.all()),
                    [&](gpu::TeamMember&& member) { gpu::call<Policy>(functor_, std::move(member)); });
    });
  }

 private:
  Functor functor_;
  Policy policy_;
  kbudget::detail::gpu::League league_;
};

template <class FunctorAndReducer, class... Properties>
class ParallelReduce<FunctorAndReducer, TeamPolicy<Properties...>, kbudget::SimulatedGPU> {
 public:
  using Policy = TeamPolicy<Properties...>;
  using functor_type = typename FunctorAndReducer::functor_type;
  using reducer_type = typename FunctorAndReducer::reducer_type;

  template <class View>
  ParallelReduce(const FunctorAndReducer& functor, const Policy& policy, const View& result)
      : functor_(functor),
        policy_(policy),
        league_(kbudget::detail::gpu::league_of(policy, functor.get_functor())),
        result_(result) {
    if constexpr (reducer_type::static_value_size() == 0)
      kbudget::detail::gpu::require_teams_for_array(policy.impl_settings());
  }

  [[nodiscard]] const Policy& get_policy() const { return policy_; }

  void execute() const { kbudget::detail::gpu::launch_copy_of(*this); }

  [[gnu::noinline]] void launch(kbudget::detail::gpu::driver::Closure closure) const {
    namespace gpu = kbudget::detail::gpu;
    using Values = gpu::Values<reducer_type>;
    const char* const label =
        "Kokkos::Impl::ParallelReduce<SimulatedGPU, TeamPolicy>::execute: Result Not Device Accessible";
    result_.compute(closure, functor_, policy_, label, [&](gpu::Worker worker, const Values& values) {
      // Threads take turns within the functor, so each needs a value of its own.
      const Values of_threads(functor_.get_reducer(), league_.team_size());
      of_threads.initialize();
      league_.visit(worker.part_of(league_.all()), [&](gpu::TeamMember&& member) {
        of_threads.update(member.team_rank(),
                          [&](auto&& value) { gpu::call<Policy>(functor_.get_functor(), std::move(member), value); });
      });
      using Element = typename Values::Element;
      const auto for_each = [&](const auto& visit) {
        for (int rank = 0; rank < league_.team_size(); ++rank) visit(rank, *of_threads[rank]);
      };
      const auto join = [&](Element& sum, Element& term) {
        functor_.get_reducer().join(std::addressof(sum), std::addressof(term));
      };
      if (Element* const total = gpu::join_in_pairs<Element>(for_each, join)) join(*values[worker.rank], *total);
    });
  }

 private:
  FunctorAndReducer functor_;
  Policy policy_;
  kbudget::detail::gpu::League league_;
  kbudget::detail::gpu::ReductionResult<reducer_type> result_;
};

}  // namespace Kokkos::Impl
// NOLINTEND(modernize-pass-by-value)
