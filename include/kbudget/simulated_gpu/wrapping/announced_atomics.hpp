// Reads the header through which all of Kokkos' atomics go, so that each announces itself. Each of its functions has
// one branch for the host, and calls its address `dest` and its memory order `order`.
#pragma once
#pragma GCC system_header

#ifdef KBUDGET_TRACK_MEMORY

#include <desul/atomics/Common.hpp>
#include <desul/atomics/Macros.hpp>
#include <type_traits>

#include "../atomic_scope.hpp"

namespace desul {
inline constexpr kbudget::detail::gpu::NoAtomic dest;
inline constexpr MemoryOrderRelaxed order;
}  // namespace desul

namespace kbudget::detail::gpu {

template <class Order>
constexpr AtomicOperation desul_operation(std::string_view name) {
  constexpr bool is_relaxed = std::is_same_v<Order, desul::MemoryOrderRelaxed>;
  return with_order(atomic_operation_named(name), !is_relaxed && !std::is_same_v<Order, desul::MemoryOrderRelease>,
                    !is_relaxed && !std::is_same_v<Order, desul::MemoryOrderAcquire>);
}

}  // namespace kbudget::detail::gpu

#pragma push_macro("DESUL_IF_ON_HOST")
#undef DESUL_IF_ON_HOST
#define DESUL_IF_ON_HOST(code)                                                                    \
  {                                                                                               \
    namespace gpu = ::kbudget::detail::gpu;                                                       \
    constexpr auto operation = gpu::desul_operation<std::remove_cv_t<decltype(order)>>(__func__); \
    [[maybe_unused]] const gpu::AtomicScope<operation, decltype(dest)> whole(dest);               \
    DESUL_IMPL_STRIP_PARENS(code)                                                                 \
  }
#include <desul/atomics/Generic.hpp>
#pragma pop_macro("DESUL_IF_ON_HOST")

#endif
