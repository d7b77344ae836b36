// Comes before Kokkos' header of this name on the include path. Its containers follow what another thread has published
// by this load, so that is one atomic which needs no fence.
#pragma once
#pragma GCC system_header

#ifdef KBUDGET_TRACK_MEMORY

#define volatile_load impl_volatile_load
#include_next <impl/Kokkos_Volatile_Load.hpp>
#undef volatile_load

#include <kbudget/simulated_gpu/atomic_scope.hpp>

namespace Kokkos {

template <class Value>
KOKKOS_FORCEINLINE_FUNCTION Value volatile_load(const volatile Value* const from) {
  namespace gpu = kbudget::detail::gpu;
  const gpu::AtomicScope<gpu::atomic_load | gpu::atomic_acquires, const volatile Value*> whole(from);
  return impl_volatile_load(from);
}

}  // namespace Kokkos

#else
#include_next <impl/Kokkos_Volatile_Load.hpp>
#endif
