// Comes before Kokkos' header of this name on the include path. See view_checks.hpp.
#pragma once
#pragma GCC system_header

#ifndef KBUDGET_TRACK_MEMORY
#include_next <Kokkos_View.hpp>
#else

#include <kbudget/simulated_gpu/wrapping/view_checks.hpp>

#if KOKKOS_VERSION < 40699 || defined(KOKKOS_ENABLE_IMPL_VIEW_LEGACY)

#define assign_allocated_record_to_uninitialized(record) \
  assign_allocated_record_to_uninitialized(::kbudget::detail::gpu::with_view_described(this, record))
#include_next <Kokkos_View.hpp>
#undef assign_allocated_record_to_uninitialized

#else

// What it includes must not see the two macros.
// clang-format off
#include <View/Kokkos_BasicView.hpp>
#include <View/Kokkos_ViewTraits.hpp>
#include <Kokkos_Pair.hpp>
#include <Kokkos_MemoryTraits.hpp>
#include <View/Kokkos_ViewMapping.hpp>
#include <Kokkos_MinMax.hpp>
// clang-format on

#define idx indices
#define runtime_check_memory_access_violation \
  check_mapped_indices<memory_space>(m_map, m_ptr, indices...), Kokkos::Impl::runtime_check_memory_access_violation
#include_next <Kokkos_View.hpp>
#undef runtime_check_memory_access_violation
#undef idx

#endif
#endif
