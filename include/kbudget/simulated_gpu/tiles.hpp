// The order and the tiles of an MDRangePolicy, and their limits, as the CUDA backend has them.
#pragma once

#include <KokkosExp_MDRangePolicy.hpp>
#include <array>
#include <string>

#include "execution_space.hpp"

namespace Kokkos {

template <>
struct default_outer_direction<kbudget::SimulatedGPU> {
  using type = Iterate;
  static constexpr Iterate value = Iterate::Left;
};

template <>
struct default_inner_direction<kbudget::SimulatedGPU> : default_outer_direction<kbudget::SimulatedGPU> {};

}  // namespace Kokkos

namespace kbudget::detail::gpu {

// Releases differ in which of these members they have.
template <class Properties>
auto set_default_tile(Properties& properties, int /*preferred*/) -> decltype(void(properties.default_tile_size)) {
  properties.default_largest_tile_size = 16;
}
template <class Properties>
void set_default_tile(Properties& /*properties*/, long /*fallback*/) {}
template <class Properties>
auto set_block_limits(Properties& properties, int /*preferred*/) -> decltype(void(properties.max_threads_dimensions)) {
  properties.max_threads_dimensions = {max_team_size, max_team_size, 64};
}
template <class Properties>
void set_block_limits(Properties& /*properties*/, long /*fallback*/) {}

/// What Kokkos' tuning asks of a kernel over an MDRangePolicy.
struct TileLimit {
  template <class Policy, class Functor>
  static int max_tile_size_product(const Policy& /*policy*/, const Functor& /*functor*/) {
    return max_team_size;
  }
};

template <class Policy>
void require_launchable_tile(const Policy& /*policy*/, bool /*is_a_block*/) {}

/// Aborts for a tile that Kokkos lets through here, and with which a GPU could not launch. In a `parallel_for`, each
/// tile is one block of threads. Kokkos 5.2 holds a reduction's tiles to the same limit.
template <class... Properties>
void require_launchable_tile(const Kokkos::MDRangePolicy<Properties...>& policy, bool is_a_block) {
  constexpr int most = max_threads_of<Kokkos::MDRangePolicy<Properties...>>;
  if (policy.impl_tune_tile_size() || (!is_a_block && KOKKOS_VERSION < 50200)) return;
  if (static_cast<std::int64_t>(policy.m_prod_tile_dims) <= most) return;
  Kokkos::abort(("Kokkos::MDRangePolicy<SimulatedGPU>: a tile has " + std::to_string(policy.m_prod_tile_dims) +
                 " indices, and " + (most < max_team_size ? "the policy's LaunchBounds allow " : "a GPU allows ") +
                 std::to_string(most) + "; choose a smaller tile\n")
                    .c_str());
}

}  // namespace kbudget::detail::gpu

namespace Kokkos::Impl {

template <>
inline TileSizeProperties get_tile_size_properties<kbudget::SimulatedGPU>(const kbudget::SimulatedGPU& /*instance*/) {
  TileSizeProperties properties = get_tile_size_properties(HostSpace());
  properties.max_threads = kbudget::detail::gpu::threads_per_multiprocessor;
  properties.max_total_tile_size = 512;
  kbudget::detail::gpu::set_default_tile(properties, 0);
  kbudget::detail::gpu::set_block_limits(properties, 0);
  return properties;
}

// The releases that have no default tile among the properties ask this.
template <class ExecutionSpace>
struct TileSizeRecommended;

template <>
struct TileSizeRecommended<kbudget::SimulatedGPU> {
  template <class Policy>
  static auto get(const Policy& /*policy*/) {
    constexpr std::size_t rank = Policy::rank;
    // By rank, from the index that changes fastest.
    constexpr std::array<std::array<int, 6>, 6> tiles{
        {{256}, {64, 4}, {32, 2, 4}, {16, 2, 2, 4}, {16, 2, 4, 2, 1}, {8, 4, 2, 2, 2, 1}}};
    typename Policy::tile_type tile{};
    for (std::size_t i = 0; i < rank; ++i)
      tile[Policy::inner_direction == Iterate::Left ? i : rank - 1 - i] = tiles[rank - 1][i];
    return tile;
  }
};

}  // namespace Kokkos::Impl
