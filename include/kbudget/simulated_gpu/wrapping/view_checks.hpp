// Tells the simulated GPU of each new View's shape, and of each index past its extent. Kokkos has no hook for either,
// so the headers that come before its own redirect some names to these.
#pragma once
#pragma GCC system_header

#include <Kokkos_Core_fwd.hpp>
#include <cstddef>
#include <cstdint>
#include <impl/Kokkos_SharedAlloc.hpp>
#include <type_traits>
#include <utility>

#include "../driver.hpp"

namespace kbudget::detail::gpu {

template <class Space>
inline constexpr bool has_checked_indices =
    std::is_same_v<Space, SimulatedGPUSpace> || std::is_same_v<Space, SimulatedGPUSharedSpace> ||
    std::is_same_v<Space, SimulatedGPUPinnedSpace> || std::is_same_v<Space, Kokkos::ScratchMemorySpace<SimulatedGPU>>;

struct IndexAndExtent {
  std::int64_t index;
  std::int64_t extent;
};

template <std::size_t... Words, class Element, class... Axes>
[[gnu::always_inline]] inline void note_bad_index(std::index_sequence<Words...> /*two for each axis*/, Element* data,
                                                  std::size_t offset, Axes... axes) {
  const IndexAndExtent all[] = {axes...};
  // The call is declared to have no effect, so that the compiler keeps in registers what it has loaded.
  const int nothing =
      driver::note_bad_index(data, static_cast<std::ptrdiff_t>(offset * sizeof(Element)), sizeof(Element),
                             sizeof...(Axes), (Words % 2 == 0 ? all[Words / 2].index : all[Words / 2].extent)...);
  __asm__ __volatile__("" ::"r"(nothing));
}

/// One comparison, where a loop changes only the first index.
template <class... Others>
[[gnu::always_inline]] inline bool has_bad_index(IndexAndExtent first, Others... others) {
  const auto fits = [](IndexAndExtent it) __attribute__((always_inline)) {
    return static_cast<std::uint64_t>(it.index) < static_cast<std::uint64_t>(it.extent);
  };
  std::int64_t extent = (first.extent & ... & -static_cast<std::int64_t>(fits(others)));
  // Otherwise the compiler makes a branch of each again.
  if constexpr (sizeof...(Others) > 0) __asm__("" : "+r"(extent));
  return !fits({first.index, extent});
}

/// `offset()` is that of the element. Nothing here takes the address of the View, which would cost hooks on its fields.
template <class Data, class Offset, class... Axes>
[[gnu::always_inline]] inline void check_indices(const Data& data, const Offset& offset, Axes... axes) {
  if (__builtin_expect(has_bad_index(axes...), 0))
    note_bad_index(std::make_index_sequence<2 * sizeof...(Axes)>(), data(), offset(), axes...);
}

template <std::size_t... Axes, class Map, class... Indices>
[[gnu::always_inline]] inline void check_legacy_indices(std::index_sequence<Axes...> /*of the rank*/, const Map& map,
                                                        Indices... indices) {
  const std::int64_t all[] = {static_cast<std::int64_t>(indices)...};
  check_indices([&]() __attribute__((always_inline)) { return map.data(); },
                [&]() __attribute__((always_inline)) { return map.m_impl_offset(all[Axes]...); },
                IndexAndExtent{all[Axes], static_cast<std::int64_t>(map.extent(Axes))}...);
}

template <std::size_t... Axes, class Map, class Handle, class... Indices>
[[gnu::always_inline]] inline void check_mapped_indices(std::index_sequence<Axes...> /*of the rank*/, const Map& map,
                                                        const Handle& handle, Indices... indices) {
  const auto data = [&]() __attribute__((always_inline)) {
    if constexpr (std::is_pointer_v<Handle>) {
      return handle;
    } else {
      return handle.get();
    }
  };
  const auto offset = [&]() __attribute__((always_inline)) {
    return ((static_cast<std::size_t>(indices) * static_cast<std::size_t>(map.stride(Axes))) + ...);
  };
  check_indices(
      data, offset,
      IndexAndExtent{static_cast<std::int64_t>(indices), static_cast<std::int64_t>(map.extents().extent(Axes))}...);
}

template <class Handle, class = void>
inline constexpr bool has_plain_pointer = std::is_pointer_v<Handle>;
template <class Handle>
inline constexpr bool has_plain_pointer<Handle, std::void_t<decltype(std::declval<const Handle&>().tracker())>> =
    std::is_pointer_v<decltype(std::declval<const Handle&>().get())>;

/// `extent(axis)` and `stride(axis)` are the View's.
template <class Element, std::size_t Rank, bool HasStrides, class Extent, class Stride>
void describe_view(const void* data, std::size_t span, const Extent& extent, const Stride& stride) {
  std::size_t extents[Rank + 1] = {};
  std::size_t strides[Rank + 1] = {};
  if constexpr (Rank > 0) {
    for (std::size_t axis = 0; axis < Rank; ++axis) {
      extents[axis] = static_cast<std::size_t>(extent(axis));
      if constexpr (HasStrides) strides[axis] = static_cast<std::size_t>(stride(axis));
    }
  }
  driver::describe_view(
      {data, span, sizeof(Element), std::is_scalar_v<Element>, Rank, extents, HasStrides ? strides : nullptr});
}

template <class View>
inline constexpr bool has_plain_layout = std::is_void_v<typename View::traits::specialize> &&
                                         (std::is_same_v<typename View::array_layout, Kokkos::LayoutLeft> ||
                                          std::is_same_v<typename View::array_layout, Kokkos::LayoutRight> ||
                                          std::is_same_v<typename View::array_layout, Kokkos::LayoutStride>);

/// Passes on the record that `owner` has just allocated.
template <class Owner, class Record>
Record* with_view_described(const Owner* /*owner*/, Record* record) {
  return record;
}

template <class Data, class... Properties, class Record>
Record* with_view_described(const Kokkos::View<Data, Properties...>* view, Record* record) {
  using View = Kokkos::View<Data, Properties...>;
  if constexpr (has_plain_layout<View>) {
    describe_view<typename View::value_type, View::traits::rank, true>(
        const_cast<const typename View::non_const_value_type*>(view->data()), view->span(),
        [&](auto axis) { return view->extent(axis); }, [&](auto axis) { return view->stride(axis); });
  }
  return record;
}

}  // namespace kbudget::detail::gpu

namespace Kokkos::Impl {

template <class View>
struct ViewTracker;

/// Each access through a View of Kokkos 4 prefers this to Kokkos' own check.
template <class MemorySpace, class View, class Map, class... Indices>
[[gnu::always_inline]] inline std::enable_if_t<kbudget::detail::gpu::has_checked_indices<MemorySpace>>
runtime_check_memory_access_violation(const char* const /*message*/, const ViewTracker<View>& /*tracker*/,
                                      const Map& map, Indices... indices) {
  if constexpr (View::traits::rank > 0 && kbudget::detail::gpu::has_plain_layout<View>)
    kbudget::detail::gpu::check_legacy_indices(std::make_index_sequence<View::traits::rank>(), map, indices...);
}

/// For each access through a View that is built on an mdspan.
template <class MemorySpace, class Map, class Handle, class... Indices>
[[gnu::always_inline]] constexpr void check_mapped_indices(const Map& map, const Handle& handle, Indices... indices) {
  namespace gpu = kbudget::detail::gpu;
  if constexpr (gpu::has_checked_indices<MemorySpace> && sizeof...(Indices) > 0 && Map::is_always_strided() &&
                gpu::has_plain_pointer<Handle> && (std::is_integral_v<Indices> && ...)) {
    gpu::check_mapped_indices(std::index_sequence_for<Indices...>(), map, handle, indices...);
  }
}

}  // namespace Kokkos::Impl
