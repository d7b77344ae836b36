#pragma once

#include "kbudget/simulated_gpu/driver.hpp"

namespace kbudget::detail::gpu::driver {

/// They do nothing unless Kokkos is initialized.
const Tools& tools();

/// Runs `wait` as a fence that Kokkos Tools sees.
template <class Wait>
void wait_as_fence(const char* label, StreamId stream, const Wait& wait) {
  const std::uint64_t handle = tools().begin_fence(label, stream);
  wait();
  tools().end_fence(handle);
}

}  // namespace kbudget::detail::gpu::driver
