// Reads the header through which all of Kokkos' atomics go, so that each announces itself. Each of its functions has
// one branch for the host, and calls its address `dest`.
#pragma once
#pragma GCC system_header

#ifdef KBUDGET_TRACK_MEMORY

#include <desul/atomics/Macros.hpp>

#include "../atomic_scope.hpp"

namespace desul {
inline constexpr kbudget::detail::gpu::NoAtomic dest;
}  // namespace desul

#pragma push_macro("DESUL_IF_ON_HOST")
#undef DESUL_IF_ON_HOST
#define DESUL_IF_ON_HOST(code)                                                                                  \
  {                                                                                                             \
    namespace gpu = ::kbudget::detail::gpu;                                                                     \
    [[maybe_unused]] const gpu::AtomicScope<gpu::atomic_operation_named(__func__), decltype(dest)> whole(dest); \
    DESUL_IMPL_STRIP_PARENS(code)                                                                               \
  }
#include <desul/atomics/Generic.hpp>
#pragma pop_macro("DESUL_IF_ON_HOST")

#endif
