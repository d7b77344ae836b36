// Defines KOKKOS_IF_ON_HOST and KOKKOS_IF_ON_DEVICE before Kokkos does, by two macros that can change.
#pragma once

#include "../driver.hpp"

namespace kbudget::detail::gpu {

/// The compiler's own evaluation of a constant counts as the host's.
[[gnu::always_inline]] constexpr bool is_on_device() noexcept {
  return !__builtin_is_constant_evaluated() && driver::is_in_kernel();
}

}  // namespace kbudget::detail::gpu

// clang-format off
#define KBUDGET_ALWAYS(code) { KOKKOS_IMPL_STRIP_PARENS(code) }
#define KBUDGET_NEVER(code) {}
#define KBUDGET_IN_KERNELS(code) { if (::kbudget::detail::gpu::is_on_device()) { KOKKOS_IMPL_STRIP_PARENS(code) } }
#define KBUDGET_OUTSIDE_KERNELS(code) { if (!::kbudget::detail::gpu::is_on_device()) { KOKKOS_IMPL_STRIP_PARENS(code) } }
// clang-format on

#define KOKKOS_IF_ON_HOST KBUDGET_IF_ON_HOST
#define KOKKOS_IF_ON_DEVICE KBUDGET_IF_ON_DEVICE
