// One of Kokkos' atomics is one access, whichever loads, loops and locks its code for the host is made of.
#pragma once

#include <cstddef>
#include <cstdint>
#include <string_view>

namespace kbudget::detail::gpu {

/// A sum of the traits that follow.
using AtomicOperation = unsigned;
inline constexpr AtomicOperation atomic_writes = 1;
inline constexpr AtomicOperation atomic_uses_value = 2;
inline constexpr AtomicOperation atomic_gives_value = 4;
inline constexpr AtomicOperation atomic_can_lock = 8;
inline constexpr AtomicOperation atomic_accumulates = 16;
inline constexpr AtomicOperation atomic_acquires = 32;
inline constexpr AtomicOperation atomic_releases = 64;
inline constexpr AtomicOperation atomic_compares = 128;

inline constexpr AtomicOperation atomic_load = atomic_uses_value | atomic_gives_value;
inline constexpr AtomicOperation atomic_store = atomic_writes;

}  // namespace kbudget::detail::gpu

// Hooks, of which each program or library has its own copy. The accesses between the two are not observed.
extern "C" [[gnu::visibility("hidden")]] std::uintptr_t kbudget_begin_atomic(
    const volatile void* first, std::size_t bytes, kbudget::detail::gpu::AtomicOperation operation) noexcept;
extern "C" [[gnu::visibility("hidden")]] void kbudget_end_atomic(std::uintptr_t begun) noexcept;

namespace kbudget::detail::gpu {

/// By the name of one of desul's functions, which Kokkos' call.
constexpr AtomicOperation atomic_operation_named(std::string_view name) {
  const auto has = [name](std::string_view part) { return name.find(part) != std::string_view::npos; };
  if (has("load")) return atomic_load;
  if (has("store")) return atomic_store;
  if (name == "atomic_exchange") return atomic_writes | atomic_gives_value | atomic_can_lock;
  return atomic_writes | atomic_uses_value | (has("fetch") || has("exchange") ? atomic_gives_value : 0) |
         (has("exchange") || has("fetch_or") ? atomic_can_lock : 0) | (has("compare") ? atomic_compares : 0) |
         (has("add") || has("sub") || has("inc") || has("dec") ? atomic_accumulates : 0);
}

/// With the order that it has without a fence.
constexpr AtomicOperation with_order(AtomicOperation operation, bool acquires, bool releases) {
  return operation | (acquires && (operation & atomic_gives_value) != 0 ? atomic_acquires : 0) |
         (releases && (operation & atomic_writes) != 0 ? atomic_releases : 0);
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
