// Tells the checker where each iteration begins.
#pragma once

#include <cstdint>

namespace kbudget::detail::gpu::driver {

/// The checker's own variables, which no hook must see.
struct IterationClock {
  static constexpr std::uint64_t step = std::uint64_t{1} << 27U;

  std::uint64_t* now;      ///< It takes a `step` for each iteration,
  const bool* needs_call;  ///< unless this is set.
};

/// Within a kernel.
IterationClock iteration_clock() noexcept;
/// False if this iteration and the later ones are left to another call of the kernel's code.
bool begin_iteration_by_call() noexcept;

}  // namespace kbudget::detail::gpu::driver

namespace kbudget::detail::gpu {

/// As `begin_iteration_by_call`. No access moves across it.
[[gnu::always_inline]] inline bool begin_iteration([[maybe_unused]] driver::IterationClock clock) {
#ifndef KBUDGET_TRACK_MEMORY
  return true;
#else
#ifdef __x86_64__
  // A call would take as long as a hook.
  bool needs_call;  // NOLINT(cppcoreguidelines-init-variables)
  __asm__ __volatile__("cmpb $0, (%1)" : "=@ccne"(needs_call) : "r"(clock.needs_call) : "memory");
  if (__builtin_expect(static_cast<long>(needs_call), 0) == 0) {
    __asm__ __volatile__("addq %1, (%0)" ::"r"(clock.now), "e"(driver::IterationClock::step) : "memory");
    return true;
  }
#endif
  return driver::begin_iteration_by_call();
#endif
}

}  // namespace kbudget::detail::gpu
