// Kokkos decides at compile time that host code may not touch a device's memory. Here kernels are host code too, so
// that check, which every access through a View makes, is replaced.
#pragma once

#include <Kokkos_View.hpp>

#include "execution_space.hpp"

namespace kbudget::detail::gpu {

struct AllowAccess {
  template <class... Ignored>
  KOKKOS_FORCEINLINE_FUNCTION explicit AllowAccess(const Ignored&... /*ignored*/) {}
};

}  // namespace kbudget::detail::gpu

#define KBUDGET_REPLACE_CHECK(Check, Space)                                  \
  template <class Accessor>                                                  \
  struct Check<Space, Accessor, false> : kbudget::detail::gpu::AllowAccess { \
    using AllowAccess::AllowAccess;                                          \
  }
#define KBUDGET_REPLACE_CHECKS(Check)                       \
  KBUDGET_REPLACE_CHECK(Check, kbudget::SimulatedGPUSpace); \
  KBUDGET_REPLACE_CHECK(Check, kbudget::SimulatedGPU::scratch_memory_space)

namespace Kokkos::Impl {
KBUDGET_REPLACE_CHECKS(RuntimeCheckMemoryAccessViolation);
KBUDGET_REPLACE_CHECKS(RuntimeCheckViewMemoryAccessViolation);
#if __has_include(<View/Kokkos_ViewAccessPreconditionsCheck.hpp>)
KBUDGET_REPLACE_CHECKS(RuntimeCheckBasicViewMemoryAccessViolation);
#endif
}  // namespace Kokkos::Impl

#undef KBUDGET_REPLACE_CHECKS
#undef KBUDGET_REPLACE_CHECK
