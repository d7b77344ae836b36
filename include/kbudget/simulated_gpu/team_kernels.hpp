// Kernels over a TeamPolicy.
#pragma once

#include <Kokkos_Parallel_Reduce.hpp>
#include <stdexcept>
#include <string>

#include "reductions.hpp"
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
  League(const TeamSettings& settings, int team_size, std::size_t fast_scratch, int max_threads)
      : size_(settings.league_size),
        team_size_(team_size),
        lanes_(has_lanes && splits_like_gpu() ? settings.vector_length : 1),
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

  [[nodiscard]] bool empty() const { return size_ <= 0 || team_size_ <= 0; }

  /// Calls `body(member)` for each lane of each thread.
  template <class Body>
  void run(int workers, const Body& body) const {
    if (empty()) return;
    const auto thread = [&body, own = *this](int team, int place, char* fast, char* slow) {
      body(TeamMember({fast, own.fast_scratch_, slow, own.slow_scratch_}, team, own.size_, place, own.team_size_,
                      own.lanes_));
    };
    run_workers(workers, {driver::Work::Kind::teams,
                          code_of(thread),
                          {0, size_},
                          1,
                          nullptr,
                          team_size_,
                          lanes_,
                          {fast_scratch_, slow_scratch_}});
  }

  [[nodiscard]] int team_size() const { return team_size_; }

 private:
  int size_;
  int team_size_;
  int lanes_;
  std::size_t fast_scratch_;
  std::size_t slow_scratch_;
};

template <class Policy, class Functor>
League league_of(const Policy& policy, const Functor& functor) {
  const int size = policy.impl_auto_team_size() && !policy.impl_settings().has_tuned_size
                       ? policy.team_size_recommended(functor)
                       : policy.team_size();
  return {policy.impl_settings(), size, policy.impl_fast_scratch(functor, size), max_threads_of<Policy>};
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
    if (league_.empty()) return;
    const gpu::Launch running(closure, policy_.space(), sizeof(functor_) + sizeof(policy_));
    league_.run(gpu::worker_count(),
                [this](gpu::TeamMember&& member) { gpu::call<Policy>(functor_, std::move(member)); });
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
    const char* const label =
        "Kokkos::Impl::ParallelReduce<SimulatedGPU, TeamPolicy>::execute: Result Not Device Accessible";
    const reducer_type& reducer = functor_.get_reducer();
    const int parts = std::max(gpu::parts_for(reducer, league_.team_size()), std::min(league_.team_size(), 32));
    result_.compute(closure, functor_, policy_, label, parts, [&](int workers, const auto& values) {
      league_.run(workers, [this, &reducer, &values, parts](gpu::TeamMember&& member) {
        gpu::with_new_value(reducer, [&](auto* value) {
          const int part = member.team_rank() % parts;
          const bool is_first_lane = member.impl_lane() == 0;
          gpu::call<Policy>(functor_.get_functor(), std::move(member), gpu::argument_for<reducer_type>(value));
          // On a GPU, the values of the other lanes are dropped.
          if (is_first_lane) reducer.join(values[(gpu::driver::running_worker() * parts) + part], value);
        });
      });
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
