// UniqueToken on the simulated GPU: a lock in device memory for each token.
#pragma once

#include <Kokkos_Atomic.hpp>
#include <Kokkos_UniqueToken.hpp>
#include <cstdint>

#include "execution_space.hpp"

namespace kbudget::detail::gpu {

/// It is a template so that a program without tokens does not compile their Views.
template <Kokkos::Experimental::UniqueTokenScope Scope, class Lock = std::uint32_t>
class Tokens {
 public:
  using execution_space = SimulatedGPU;
  using size_type = std::int32_t;

  /// With a global scope, the tokens that the whole program shares. New ones are made with fences, or on `instance`.
  Tokens() { take_default_locks(); }
  explicit Tokens(const execution_space& instance) { take_default_locks(instance); }
  explicit Tokens(size_type size) { make_locks(size); }
  Tokens(size_type size, const execution_space& instance) { make_locks(size, instance); }

  [[nodiscard]] size_type size() const noexcept { return size_; }

  [[nodiscard]] size_type acquire() const {
    size_type token = driver::first_token_to_try() % size_;
    while (Kokkos::atomic_compare_exchange(locks_ + token, Lock{0}, Lock{1}) != 0) token = (token + 1) % size_;
    Kokkos::memory_fence();
    return token;
  }

  void release(size_type token) const noexcept {
    Kokkos::memory_fence();
    Kokkos::atomic_store(locks_ + token, Lock{0});
  }

 private:
  using Locks = Kokkos::View<Lock*, SimulatedGPUSpace>;

  [[gnu::visibility("default")]] static Lock* global_locks() {
    static const Locks* const locks = [] {
      auto* const made = new Locks("Kokkos::UniqueToken<SimulatedGPU>::m_locks", resident_threads);
      Kokkos::push_finalize_hook([made] { *made = {}; });
      return made;
    }();
    return locks->data();
  }

  template <class... Instance>
  void take_default_locks([[maybe_unused]] const Instance&... instance) {
    if constexpr (Scope == Kokkos::Experimental::UniqueTokenScope::Global) {
      locks_ = global_locks();
    } else {
      make_locks(resident_threads, instance...);
    }
  }

  template <class... Instance>
  void make_locks(size_type size, const Instance&... instance) {
    const Locks locks(Kokkos::view_alloc(instance..., std::string("Kokkos::UniqueToken::m_locks")),
                      static_cast<std::size_t>(size));
    owner_ = locks.impl_track();
    locks_ = locks.data();
    size_ = size;
  }

  Kokkos::Impl::SharedAllocationTracker owner_;
  Lock* locks_ = nullptr;
  size_type size_ = resident_threads;
};

}  // namespace kbudget::detail::gpu

namespace Kokkos::Experimental {

template <>
class UniqueToken<kbudget::SimulatedGPU, UniqueTokenScope::Global>
    : public kbudget::detail::gpu::Tokens<UniqueTokenScope::Global> {
 public:
  using Tokens::Tokens;
};

template <>
class UniqueToken<kbudget::SimulatedGPU, UniqueTokenScope::Instance>
    : public kbudget::detail::gpu::Tokens<UniqueTokenScope::Instance> {
 public:
  using Tokens::Tokens;
};

}  // namespace Kokkos::Experimental
