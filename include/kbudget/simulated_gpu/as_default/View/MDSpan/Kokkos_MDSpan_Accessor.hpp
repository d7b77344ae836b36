// Comes before Kokkos' header of this name on the include path. An mdspan that is used on the wrong side ends the
// program as on a GPU, unless that will be reported as a hazard.
#pragma once
#pragma GCC system_header

#include <Kokkos_Concepts.hpp>
#include <Kokkos_Core_fwd.hpp>

// In later releases every View has this accessor, and the check would slow each access down.
#if KOKKOS_VERSION < 40699 || defined(KOKKOS_ENABLE_IMPL_VIEW_LEGACY)

namespace Kokkos::Impl {

template <class MemorySpace>
void check_side_of_mdspan(const char* message) {
  namespace driver = kbudget::detail::gpu::driver;
  const bool is_allowed = driver::is_in_kernel() ? SpaceAccessibility<DefaultExecutionSpace, MemorySpace>::accessible
                                                 : SpaceAccessibility<HostSpace, MemorySpace>::accessible;
  if (!is_allowed && !driver::are_hazards_reported()) Kokkos::abort(message);
}

}  // namespace Kokkos::Impl

#define runtime_check_memory_access_violation check_side_of_mdspan
#endif
#include_next <View/MDSpan/Kokkos_MDSpan_Accessor.hpp>
#undef runtime_check_memory_access_violation
