// Kokkos' atomics announce themselves, and the compiler replaces any other by a call that must also perform it.
#include <cstdint>

#include "kbudget/simulated_gpu/atomic_scope.hpp"
#include "sanitizer/instrumentation/hooks/observe.hpp"

// NOLINTBEGIN(bugprone-reserved-identifier,bugprone-macro-parentheses,readability-identifier-naming)
// NOLINTBEGIN(readability-non-const-parameter)

namespace kbudget::detail::sanitizer {
namespace {

using gpu::AtomicOperation;

[[gnu::always_inline]] inline void observe_atomic(const volatile void* first, std::size_t bytes,
                                                  AtomicOperation operation) {
  const ByteRange range = ByteRange::at(first, bytes);
  if (thread_state.skips(range.begin)) return;
  if (thread_state.kernel != nullptr) {
    constexpr AtomicOperation update = gpu::atomic_writes | gpu::atomic_uses_value;
    if ((operation & ~gpu::atomic_accumulates) == update && !thread_state.has_history &&
        thread_state.recording[1] != nullptr && thread_state.kernel->knows_update(range)) {
      return;
    }
    observe_kernel_atomic(range, operation, KBUDGET_CALLER);
    return;
  }
  if ((operation & (gpu::atomic_gives_value | gpu::atomic_uses_value)) != 0) observe_block(first, bytes, Access::read);
  if ((operation & gpu::atomic_writes) != 0) observe_block(first, bytes, Access::write);
}

constexpr AtomicOperation with_order(AtomicOperation operation, int order) {
  return gpu::with_order(operation, order != __ATOMIC_RELAXED && order != __ATOMIC_RELEASE, order >= __ATOMIC_RELEASE);
}

__extension__ using Wide = unsigned __int128;

/// Returns the old value. A checked kernel has one thread and promises the host nothing, so it takes no lock.
template <class Value>
Value swap_if(volatile Value* at, Value expected, Value value) {
  if (thread_state.kernel == nullptr) return __sync_val_compare_and_swap(at, expected, value);
  const Value old = *at;
  if (old == expected) *at = value;
  return old;
}

/// Replaces the value with `change` of it, and returns the old one.
template <class Value, class Change>
Value update(volatile Value* at, const Change& change) {
  // The other builtins need libatomic for wide values, which a program need not link.
  Value old = *at;
  for (Value seen = old; (seen = swap_if(at, old, change(old))) != old;) old = seen;
  return old;
}

template <class Value>
Value load(volatile Value* at) {
  if constexpr (sizeof(Value) <= 8) {
    return __atomic_load_n(at, __ATOMIC_SEQ_CST);
  } else {
    return __sync_val_compare_and_swap(at, Value{}, Value{});
  }
}

}  // namespace

#define KBUDGET_OBSERVE_ATOMIC(name)                                                  \
  constexpr AtomicOperation operation = gpu::atomic_operation_named("atomic_" #name); \
  observe_atomic(at, sizeof(*at), with_order(operation, order))

#define KBUDGET_ATOMIC_UPDATE(Value, bits, name, result)                                        \
  KBUDGET_HOOK Value __tsan_atomic##bits##_##name(volatile Value* at, Value value, int order) { \
    KBUDGET_OBSERVE_ATOMIC(name);                                                               \
    return update(at, [=]([[maybe_unused]] Value old) { return static_cast<Value>(result); });  \
  }

#define KBUDGET_ATOMIC_COMPARISON(Value, bits, name)                                                         \
  KBUDGET_HOOK int __tsan_atomic##bits##_##name(volatile Value* at, Value* expected, Value value, int order, \
                                                int /*failure_order*/) {                                     \
    KBUDGET_OBSERVE_ATOMIC(compare_exchange);                                                                \
    const Value wanted = *expected;                                                                          \
    *expected = swap_if(at, wanted, value);                                                                  \
    return *expected == wanted ? 1 : 0;                                                                      \
  }

#define KBUDGET_ATOMICS(Value, bits)                                                                             \
  KBUDGET_HOOK Value __tsan_atomic##bits##_load(volatile Value* at, int order) {                                 \
    KBUDGET_OBSERVE_ATOMIC(load);                                                                                \
    return load(at);                                                                                             \
  }                                                                                                              \
  KBUDGET_HOOK void __tsan_atomic##bits##_store(volatile Value* at, Value value, int order) {                    \
    KBUDGET_OBSERVE_ATOMIC(store);                                                                               \
    update(at, [=](Value /*old*/) { return value; });                                                            \
  }                                                                                                              \
  KBUDGET_HOOK Value __tsan_atomic##bits##_compare_exchange_val(volatile Value* at, Value expected, Value value, \
                                                                int order, int /*failure_order*/) {              \
    KBUDGET_OBSERVE_ATOMIC(compare_exchange);                                                                    \
    return swap_if(at, expected, value);                                                                         \
  }                                                                                                              \
  KBUDGET_ATOMIC_COMPARISON(Value, bits, compare_exchange_strong)                                                \
  KBUDGET_ATOMIC_COMPARISON(Value, bits, compare_exchange_weak)                                                  \
  KBUDGET_ATOMIC_UPDATE(Value, bits, exchange, value)                                                            \
  KBUDGET_ATOMIC_UPDATE(Value, bits, fetch_add, old + value)                                                     \
  KBUDGET_ATOMIC_UPDATE(Value, bits, fetch_sub, old - value)                                                     \
  KBUDGET_ATOMIC_UPDATE(Value, bits, fetch_and, (old & value))                                                   \
  KBUDGET_ATOMIC_UPDATE(Value, bits, fetch_or, old | value)                                                      \
  KBUDGET_ATOMIC_UPDATE(Value, bits, fetch_xor, old ^ value)                                                     \
  KBUDGET_ATOMIC_UPDATE(Value, bits, fetch_nand, ~(old & value))

KBUDGET_ATOMICS(std::uint8_t, 8)
KBUDGET_ATOMICS(std::uint16_t, 16)
KBUDGET_ATOMICS(std::uint32_t, 32)
KBUDGET_ATOMICS(std::uint64_t, 64)
KBUDGET_ATOMICS(Wide, 128)

KBUDGET_HOOK void __tsan_atomic_thread_fence(int order) {
  if (order != __ATOMIC_RELAXED && thread_state.kernel != nullptr && !thread_state.skips_all()) observe_kernel_fence();
  __atomic_thread_fence(__ATOMIC_SEQ_CST);
}
KBUDGET_HOOK void __tsan_atomic_signal_fence(int /*order*/) {}

}  // namespace kbudget::detail::sanitizer

std::uintptr_t kbudget_begin_atomic(const volatile void* first, std::size_t bytes,
                                    kbudget::detail::gpu::AtomicOperation operation) noexcept {
  namespace own = kbudget::detail::sanitizer;
  own::observe_atomic(first, bytes, operation);
  return own::thread_state.set_skipped_bytes(own::ThreadState::all_bytes);
}

void kbudget_end_atomic(std::uintptr_t begun) noexcept {
  kbudget::detail::sanitizer::thread_state.set_skipped_bytes(begun);
}

// NOLINTEND(readability-non-const-parameter)
// NOLINTEND(bugprone-reserved-identifier,bugprone-macro-parentheses,readability-identifier-naming)
