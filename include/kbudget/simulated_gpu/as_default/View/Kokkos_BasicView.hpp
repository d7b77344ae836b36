// Comes before Kokkos' header of this name on the include path. See view_checks.hpp.
#pragma once
#pragma GCC system_header

#include <Kokkos_Macros.hpp>

#if !defined(KBUDGET_TRACK_MEMORY) || KOKKOS_VERSION < 40699 || defined(KOKKOS_ENABLE_IMPL_VIEW_LEGACY)
#include_next <View/Kokkos_BasicView.hpp>
#else

// What it includes must not see the two macros.
// clang-format off
#include <kbudget/simulated_gpu/wrapping/view_checks.hpp>
#include <impl/Kokkos_Utilities.hpp>
#include <View/Kokkos_ViewAlloc.hpp>
#include <View/Kokkos_ViewAccessPreconditionsCheck.hpp>
#include <View/Kokkos_ViewCtor.hpp>
#include <View/Kokkos_ViewTraits.hpp>
#include <View/MDSpan/Kokkos_MDSpan_Header.hpp>
#include <View/MDSpan/Kokkos_MDSpan_Accessor.hpp>
#include <View/MDSpan/Kokkos_MDSpan_Layout.hpp>
// clang-format on

namespace Kokkos::Impl {

template <class Map>
struct AllocationFor {
  const Map& map;

  template <class Element, class... Arguments>
  auto* make(const Arguments&... arguments) const {
    auto* const record = make_shared_allocation_record<Element>(arguments...);
    kbudget::detail::gpu::describe_view<Element, Map::extents_type::rank(), Map::is_always_strided()>(
        record->data(), map.required_span_size(), [&](auto axis) { return map.extents().extent(axis); },
        [&](auto axis) { return map.stride(axis); });
    return record;
  }
};

}  // namespace Kokkos::Impl

#define make_shared_allocation_record AllocationFor<typename mdspan_type::mapping_type>{arg_mapping}.template make
#define runtime_check_memory_access_violation \
  check_mapped_indices<memory_space>(m_map, m_ptr, indices...), Kokkos::Impl::runtime_check_memory_access_violation
#include_next <View/Kokkos_BasicView.hpp>
#undef runtime_check_memory_access_violation
#undef make_shared_allocation_record

#endif
