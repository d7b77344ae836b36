// UniqueToken on the simulated GPU: a lock in device memory for each token.
#pragma once

#include <Kokkos_Atomic.hpp>
#include <Kokkos_UniqueToken.hpp>
#include <cstdint>

#include "execution_space.hpp"

namespace kbudget::detail::gpu {

class Tokens {
 public:
  using execution_space = SimulatedGPU;
  using size_type = std::int32_t;

  [[nodiscard]] size_type size() const noexcept { return size_; }

  [[nodiscard]] size_type acquire() const {
    size_type token = SimulatedGPU::impl_hardware_thread_id() % size_;
    while (Kokkos::atomic_compare_exchange(locks_ + token, 0U, 1U) != 0) token = (token + 1) % size_;
    Kokkos::memory_fence();
    return token;
  }

  void release(size_type token) const noexcept {
    Kokkos::memory_fence();
    Kokkos::atomic_store(locks_ + token, 0U);
  }

 protected:
  /// The tokens that the whole program shares.
  Tokens();
  /// New tokens. Their locks are made on `instance`, or with fences if that is null.
  Tokens(size_type size, const SimulatedGPU* instance);

 private:
  Kokkos::Impl::SharedAllocationTracker owner_;
  std::uint32_t* locks_ = nullptr;
  size_type size_;
};

}  // namespace kbudget::detail::gpu

namespace Kokkos::Experimental {

template <>
class UniqueToken<kbudget::SimulatedGPU, UniqueTokenScope::Global> : public kbudget::detail::gpu::Tokens {
 public:
  explicit UniqueToken(const execution_space& /*instance*/ = execution_space()) {}
};

template <>
class UniqueToken<kbudget::SimulatedGPU, UniqueTokenScope::Instance> : public kbudget::detail::gpu::Tokens {
 public:
  UniqueToken() : UniqueToken(execution_space::concurrency()) {}
  explicit UniqueToken(const execution_space& instance) : UniqueToken(execution_space::concurrency(), instance) {}
  explicit UniqueToken(size_type size) : Tokens(size, nullptr) {}
  UniqueToken(size_type size, const execution_space& instance) : Tokens(size, &instance) {}
};

}  // namespace Kokkos::Experimental
