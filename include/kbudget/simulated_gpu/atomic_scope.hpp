// One of Kokkos' atomics is one access, whichever loads, loops and locks its code for the host is made of.
#pragma once

#include <cstddef>
#include <cstdint>
#include <string_view>

namespace kbudget::detail::gpu {

enum class AtomicOperation : std::uint8_t {
  load,
  store,
  update,
  exchange,  ///< An update by which a thread can take a lock.
};

}  // namespace kbudget::detail::gpu

// Hooks, of which each program or library has its own copy. The accesses between the two are not observed.
extern "C" [[gnu::visibility("hidden")]] std::uintptr_t kbudget_begin_atomic(
    const volatile void* first, std::size_t bytes, kbudget::detail::gpu::AtomicOperation operation) noexcept;
extern "C" [[gnu::visibility("hidden")]] void kbudget_end_atomic(std::uintptr_t begun) noexcept;

namespace kbudget::detail::gpu {

/// By the name of one of desul's functions, which Kokkos' call.
constexpr AtomicOperation atomic_operation_named(std::string_view name) {
  if (name == "atomic_load") return AtomicOperation::load;
  if (name == "atomic_store") return AtomicOperation::store;
  const bool can_lock = name == "atomic_exchange" || name == "atomic_compare_exchange" || name == "atomic_fetch_or";
  return can_lock ? AtomicOperation::exchange : AtomicOperation::update;
}

/// What a fence has in place of an address.
struct NoAtomic {};

template <AtomicOperation Operation, class Pointer>
class AtomicScope {
 public:
  [[gnu::always_inline]] explicit AtomicScope(Pointer at) : begun_(kbudget_begin_atomic(at, sizeof(*at), Operation)) {}
  AtomicScope(const AtomicScope&) = delete;
  AtomicScope& operator=(const AtomicScope&) = delete;
  [[gnu::always_inline]] ~AtomicScope() { kbudget_end_atomic(begun_); }

 private:
  std::uintptr_t begun_;
};

template <AtomicOperation Operation>
class AtomicScope<Operation, const NoAtomic> {
 public:
  explicit AtomicScope(NoAtomic /*none*/) {}
};

}  // namespace kbudget::detail::gpu
