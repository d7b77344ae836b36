// TeamPolicy on the simulated GPU. It accepts what a GPU accepts.
#pragma once

#include <Kokkos_ExecPolicy.hpp>
#include <Kokkos_Parallel.hpp>
#include <algorithm>
#include <array>

#include "launch.hpp"
#include "team_member.hpp"

namespace kbudget::detail::gpu {

/// What a TeamPolicy holds, whatever its properties.
struct TeamSettings {
  SimulatedGPU space;
  int league_size = 0;
  int team_size = 1;
  int vector_length = 1;
  bool auto_team_size = false;
  bool auto_vector_length = false;
  bool has_tuned_size = false;
  int chunk_size = warp_size;
  std::array<std::size_t, 2> team_scratch{};
  std::array<std::size_t, 2> thread_scratch{};
};

/// From Kokkos 5.2 on, the CUDA backend asks for all the shared memory that a kernel can have.
inline constexpr bool has_large_scratch = KOKKOS_VERSION >= 50200;
/// What `scratch_size_max(1)` says. The CUDA backend holds teams to it from Kokkos 5.1 on.
inline constexpr std::size_t slow_scratch_limit = std::size_t{has_large_scratch ? 80 : 20} * 1024 * 1024;
inline constexpr bool is_slow_scratch_limited = KOKKOS_VERSION >= 50100;

/// Scratch memory of level 0 that a team of this size can have. The CUDA backend keeps the rest for collectives.
constexpr std::size_t fast_scratch_limit(int team_size) {
  constexpr std::size_t all =
      has_large_scratch ? largest_shared_bytes_per_team - reserved_shared_bytes_per_team : shared_bytes_per_team;
  return all - (static_cast<std::size_t>(team_size + 2) * sizeof(double));
}

/// Whether a reduction's value is an array whose length is known only when it runs.
template <class Functor, class = void>
inline constexpr bool reduces_array = false;
template <class Functor>
inline constexpr bool reduces_array<Functor, std::enable_if_t<std::is_array_v<typename Functor::value_type>>> = true;

}  // namespace kbudget::detail::gpu

namespace Kokkos::Impl {

template <class Rank, TeamMDRangeThreadAndVector Levels>
struct ThreadAndVectorNestLevel<Rank, kbudget::SimulatedGPU, Levels> : AcceleratorBasedNestLevel<Rank, Levels> {};

template <class... Properties>
class TeamPolicyInternal<kbudget::SimulatedGPU, Properties...> : public PolicyTraits<Properties...> {
 public:
  using execution_policy = TeamPolicyInternal;
  using traits = PolicyTraits<Properties...>;
  using execution_space = kbudget::SimulatedGPU;
  using member_type = kbudget::detail::gpu::TeamMember;

  template <class TeamSize, class VectorLength = int>
  TeamPolicyInternal(const execution_space& space, int league_size, TeamSize team_size,
                     VectorLength vector_length = 1) {
    settings_.space = space;
    settings_.league_size = league_size;
    // Kokkos 4 takes a negative size for AUTO.
    settings_.auto_team_size = number(team_size) < 0;
    settings_.auto_vector_length = number(vector_length) < 0;
    if (!settings_.auto_team_size) settings_.team_size = number(team_size);
    while (settings_.vector_length * 2 <= std::min(number(vector_length), vector_length_max()))
      settings_.vector_length *= 2;
    if (settings_.team_size > kbudget::detail::gpu::max_team_size / settings_.vector_length)
      throw_runtime_exception("Kokkos::TeamPolicy<SimulatedGPU>: the team size times the vector length exceeds 1024");
  }

  template <class TeamSize, class VectorLength = int>
  TeamPolicyInternal(int league_size, TeamSize team_size, VectorLength vector_length = 1)
      : TeamPolicyInternal(execution_space(), league_size, team_size, vector_length) {}

  template <class... Others>
  explicit TeamPolicyInternal(const TeamPolicyInternal<execution_space, Others...>& other)
      : settings_(other.impl_settings()) {}

  /// The same policy on another instance.
  template <class UpdateTag, class = std::enable_if_t<std::is_empty_v<UpdateTag>>>
  TeamPolicyInternal(UpdateTag /*tag*/, const TeamPolicyInternal& other, const execution_space& space)
      : TeamPolicyInternal(other) {
    settings_.space = space;
  }

  [[nodiscard]] const execution_space& space() const { return settings_.space; }
  [[nodiscard]] int league_size() const { return settings_.league_size; }
  [[nodiscard]] int team_size() const { return settings_.team_size; }
  [[nodiscard]] int chunk_size() const { return settings_.chunk_size; }
  [[nodiscard]] std::size_t team_scratch_size(int level) const { return settings_.team_scratch.at(index(level)); }
  [[nodiscard]] std::size_t thread_scratch_size(int level) const { return settings_.thread_scratch.at(index(level)); }
  [[nodiscard]] std::size_t scratch_size(int level, int threads = -1) const {
    return team_scratch_size(level) + (index(threads < 0 ? team_size() : threads) * thread_scratch_size(level));
  }

  static int vector_length_max() { return kbudget::detail::gpu::warp_size; }
  static int scratch_size_max(int level) {
    constexpr auto fast = kbudget::detail::gpu::fast_scratch_limit(kbudget::detail::gpu::max_team_size + 1);
    constexpr std::size_t margin = kbudget::detail::gpu::has_large_scratch ? 16 * 1024 : 0;
    return static_cast<int>(level == 0 ? fast - margin : kbudget::detail::gpu::slow_scratch_limit);
  }

  /// The largest power of two that fits, with its scratch memory.
  template <class Functor, class... ReducerAndPattern>
  [[nodiscard]] int team_size_max(const Functor& functor, const ReducerAndPattern&... /*unused*/) const {
    namespace gpu = kbudget::detail::gpu;
    int size = gpu::max_team_size / settings_.vector_length;
    while (size > 1 && (size * settings_.vector_length > kbudget::detail::gpu::max_threads_of<traits> ||
                        impl_fast_scratch(functor, size) > gpu::fast_scratch_limit(size))) {
      size /= 2;
    }
    return size;
  }

  /// A GPU mostly takes 128 threads and lanes. A kernel that is not checked gets the fewest that a GPU accepts.
  template <class Functor, class... ReducerAndPattern>
  [[nodiscard]] int team_size_recommended(const Functor& functor, const ReducerAndPattern&... /*unused*/) const {
    namespace gpu = kbudget::detail::gpu;
    if (!gpu::splits_like_gpu()) return gpu::reduces_array<Functor> ? gpu::warp_size : 1;
    return std::min(team_size_max(functor), 4 * gpu::warp_size / settings_.vector_length);
  }

  TeamPolicyInternal& set_chunk_size(int size) {
    settings_.chunk_size = size;
    return *this;
  }

  template <class... Sizes>
  TeamPolicyInternal& set_scratch_size(int level, const Sizes&... sizes) {
    (set_scratch(index(level), sizes), ...);
    return *this;
  }

  [[nodiscard]] int impl_vector_length() const { return settings_.vector_length; }
  [[nodiscard]] bool impl_auto_team_size() const { return settings_.auto_team_size; }
  [[nodiscard]] bool impl_auto_vector_length() const { return settings_.auto_vector_length; }
  void impl_set_team_size(std::size_t size) {
    settings_.team_size = static_cast<int>(size);
    settings_.has_tuned_size = true;
  }
  void impl_set_vector_length(std::size_t length) { settings_.vector_length = static_cast<int>(length); }
  [[nodiscard]] const kbudget::detail::gpu::TeamSettings& impl_settings() const { return settings_; }

  /// The bytes of level 0 that the policy and the functor ask for.
  template <class Functor>
  [[nodiscard]] std::size_t impl_fast_scratch(const Functor& functor, int threads) const {
    return scratch_size(0, threads) + FunctorTeamShmemSize<Functor>::value(functor, threads);
  }

 private:
  void set_scratch(std::size_t level, PerTeamValue size) { settings_.team_scratch.at(level) = size.value; }
  void set_scratch(std::size_t level, PerThreadValue size) { settings_.thread_scratch.at(level) = size.value; }
  static int number(int size) { return size; }
  static int number(AUTO_t /*automatic*/) { return -1; }
  static std::size_t index(int i) { return static_cast<std::size_t>(i); }

  kbudget::detail::gpu::TeamSettings settings_;
};

}  // namespace Kokkos::Impl
