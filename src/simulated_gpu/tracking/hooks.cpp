// The functions that -fsanitize=thread makes a program call at each access, and the C library's functions that touch
// memory for it. No ThreadSanitizer is linked. Each program or shared library gets its own copy of this file, whole.
#undef _FORTIFY_SOURCE

#include <dlfcn.h>
#include <malloc.h>
#include <sys/uio.h>
#include <unistd.h>

#include <cstdint>
#include <cstdio>
#include <cstring>
#include <new>

#include "simulated_gpu/tracking/kernels.hpp"
#include "simulated_gpu/tracking/observing.hpp"

// NOLINTBEGIN(bugprone-reserved-identifier,bugprone-macro-parentheses,readability-identifier-naming)
// NOLINTBEGIN(readability-inconsistent-declaration-parameter-name,readability-non-const-parameter,bugprone-unsafe-functions)

// The linker puts these around the code of this module.
extern "C" [[gnu::visibility("hidden")]] const char __ehdr_start;
extern "C" [[gnu::visibility("hidden")]] const char __etext;

namespace kbudget::detail::tracking {
namespace {

#define KBUDGET_CALLER __builtin_return_address(0)

// Being inlined, it gets the hook's return address, and only on the path that needs it.
[[gnu::always_inline]] inline void observe(const volatile void* first, std::size_t bytes, Access access) {
  const ByteRange range = ByteRange::at(first, bytes);
  if (AccessLog* const log = thread_mode.kernel_log) {
    if (!log->try_add(range.begin, bytes, access)) log_kernel_access(range, access);
  } else if (!thread_mode.is_ignored && pages_watched_for_access.has(range.begin)) {
    observe_host_access(range, access, KBUDGET_CALLER);
  }
}

[[gnu::always_inline]] inline void observe_block(const void* first, std::size_t bytes, Access access) {
  const ByteRange range = ByteRange::at(first, bytes);
  if (thread_mode.kernel_log != nullptr) {
    log_kernel_access(range, access);
  } else if (!thread_mode.is_ignored && pages_watched_for_access.has_any(range)) {
    if (is_observed_code(KBUDGET_CALLER)) {
      observe_host_access(range, access, KBUDGET_CALLER);
      return;
    }
    observe_library_access(range, access);
  }
}

[[gnu::always_inline]] inline void observe_atomic(const volatile void* first, std::size_t bytes, bool reads,
                                                  bool writes) {
  if (reads) observe(first, bytes, Access::read);
  if (writes) observe(first, bytes, Access::write);
  if (thread_mode.kernel_log != nullptr) log_kernel_atomic(ByteRange::at(first, bytes));
}

[[gnu::always_inline]] inline void observe_copy(const void* to, const void* from, std::size_t bytes) {
  observe_block(from, bytes, Access::read);
  observe_block(to, bytes, Access::write);
}

[[gnu::always_inline]] inline void observe_parts(const iovec* parts, int count) {
  for (int i = 0; i < count; ++i) observe_block(parts[i].iov_base, parts[i].iov_len, Access::read);
}

[[gnu::always_inline]] inline void observe_release(void* memory) {
  if (thread_mode.is_ignored && thread_mode.kernel_log == nullptr) return;
  const ByteRange range = ByteRange::at(memory, malloc_usable_size(memory));
  if (thread_mode.kernel_log != nullptr) {
    add_own_memory(range);
  } else if (pages_watched_for_free.has_any(range)) {
    observe_free(range, KBUDGET_CALLER);
  }
}

__extension__ using Wide = unsigned __int128;

/// Replaces the value with `change` of it, and returns the old one.
template <class Value, class Change>
Value update(volatile Value* at, const Change& change) {
  Value old = *at;
  if constexpr (sizeof(Value) <= 8) {
    while (!__atomic_compare_exchange_n(at, &old, change(old), true, __ATOMIC_SEQ_CST, __ATOMIC_SEQ_CST)) continue;
  } else {
    // The other builtins need libatomic for wide values, which a program need not link.
    for (Value seen = old; (seen = __sync_val_compare_and_swap(at, old, change(old))) != old;) old = seen;
  }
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

/// The function that this file hides, usually the C library's.
template <auto Own>
auto hidden_by(const char* name) {
  static std::atomic<void*> found{nullptr};
  if (found.load(std::memory_order_relaxed) == nullptr) {
    found.store(dlsym(RTLD_NEXT, name), std::memory_order_relaxed);
  }
  return reinterpret_cast<decltype(Own)>(found.load(std::memory_order_relaxed));
}

}  // namespace
}  // namespace kbudget::detail::tracking

using kbudget::detail::Access;
using kbudget::detail::ByteRange;
namespace tracking = kbudget::detail::tracking;

#define KBUDGET_HOOK extern "C" [[gnu::visibility("hidden")]]

KBUDGET_HOOK void __tsan_init() {
  tracking::add_observed_module({ByteRange::at(&__ehdr_start, 0).begin, ByteRange::at(&__etext, 0).begin});
}
KBUDGET_HOOK void __tsan_vptr_read(void* at) { tracking::observe(at, sizeof(void*), Access::read); }
KBUDGET_HOOK void __tsan_vptr_update(void* at, void* /*value*/) { tracking::observe(at, sizeof(void*), Access::write); }
KBUDGET_HOOK void __tsan_read_range(void* at, std::size_t bytes) { tracking::observe_block(at, bytes, Access::read); }
KBUDGET_HOOK void __tsan_write_range(void* at, std::size_t bytes) { tracking::observe_block(at, bytes, Access::write); }

#define KBUDGET_ACCESSES(prefix, bytes)                                                                      \
  KBUDGET_HOOK void __tsan_##prefix##read##bytes(void* at) { tracking::observe(at, bytes, Access::read); }   \
  KBUDGET_HOOK void __tsan_##prefix##write##bytes(void* at) { tracking::observe(at, bytes, Access::write); } \
  KBUDGET_HOOK void __tsan_##prefix##read_write##bytes(void* at) {                                           \
    tracking::observe(at, bytes, Access::read);                                                              \
    tracking::observe(at, bytes, Access::write);                                                             \
  }

#define KBUDGET_ATOMIC_UPDATE(Value, bits, name, result)                                                 \
  KBUDGET_HOOK Value __tsan_atomic##bits##_##name(volatile Value* at, Value value, int /*order*/) {      \
    tracking::observe_atomic(at, sizeof(Value), true, true);                                             \
    return tracking::update(at, [=]([[maybe_unused]] Value old) { return static_cast<Value>(result); }); \
  }

#define KBUDGET_ATOMIC_COMPARISON(Value, bits, name)                                                             \
  KBUDGET_HOOK int __tsan_atomic##bits##_##name(volatile Value* at, Value* expected, Value value, int /*order*/, \
                                                int /*failure_order*/) {                                         \
    tracking::observe_atomic(at, sizeof(Value), true, true);                                                     \
    const Value wanted = *expected;                                                                              \
    *expected = __sync_val_compare_and_swap(at, wanted, value);                                                  \
    return *expected == wanted ? 1 : 0;                                                                          \
  }

#define KBUDGET_ATOMICS(Value, bits)                                                                             \
  KBUDGET_HOOK Value __tsan_atomic##bits##_load(volatile Value* at, int /*order*/) {                             \
    tracking::observe_atomic(at, sizeof(Value), true, false);                                                    \
    return tracking::load(at);                                                                                   \
  }                                                                                                              \
  KBUDGET_HOOK void __tsan_atomic##bits##_store(volatile Value* at, Value value, int /*order*/) {                \
    tracking::observe_atomic(at, sizeof(Value), false, true);                                                    \
    tracking::update(at, [=](Value /*old*/) { return value; });                                                  \
  }                                                                                                              \
  KBUDGET_HOOK Value __tsan_atomic##bits##_compare_exchange_val(volatile Value* at, Value expected, Value value, \
                                                                int /*order*/, int /*failure_order*/) {          \
    tracking::observe_atomic(at, sizeof(Value), true, true);                                                     \
    return __sync_val_compare_and_swap(at, expected, value);                                                     \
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

// For what only ThreadSanitizer needs to know, such as a library's description of its locks.
#define KBUDGET_IGNORE(name) \
  KBUDGET_HOOK void __tsan_##name() {}

// clang-format off
KBUDGET_IGNORE(func_entry) KBUDGET_IGNORE(func_exit)
KBUDGET_IGNORE(ignore_thread_begin) KBUDGET_IGNORE(ignore_thread_end)
KBUDGET_IGNORE(acquire) KBUDGET_IGNORE(release)
KBUDGET_IGNORE(mutex_create) KBUDGET_IGNORE(mutex_destroy)
KBUDGET_IGNORE(mutex_pre_lock) KBUDGET_IGNORE(mutex_post_lock)
KBUDGET_IGNORE(mutex_pre_unlock) KBUDGET_IGNORE(mutex_post_unlock)
KBUDGET_IGNORE(mutex_pre_signal) KBUDGET_IGNORE(mutex_post_signal)
KBUDGET_ACCESSES(, 1)
KBUDGET_ACCESSES(, 2) KBUDGET_ACCESSES(unaligned_, 2)
KBUDGET_ACCESSES(, 4) KBUDGET_ACCESSES(unaligned_, 4)
KBUDGET_ACCESSES(, 8) KBUDGET_ACCESSES(unaligned_, 8)
KBUDGET_ACCESSES(, 16) KBUDGET_ACCESSES(unaligned_, 16)
KBUDGET_ATOMICS(std::uint8_t, 8)
KBUDGET_ATOMICS(std::uint16_t, 16)
KBUDGET_ATOMICS(std::uint32_t, 32)
KBUDGET_ATOMICS(std::uint64_t, 64)
KBUDGET_ATOMICS(tracking::Wide, 128)
KBUDGET_HOOK void __tsan_atomic_thread_fence(int /*order*/) { __atomic_thread_fence(__ATOMIC_SEQ_CST); }
KBUDGET_HOOK void __tsan_atomic_signal_fence(int /*order*/) {}

// These are weak, so that a program may have its own.
#define KBUDGET_INTERPOSE(Result, name, parameters, arguments, observation) \
  extern "C" [[gnu::weak]] Result name parameters { \
    tracking::observation; \
    return tracking::hidden_by<name>(#name) arguments; \
  }

using In = const void*;
using Size = std::size_t;
KBUDGET_INTERPOSE(void*, memcpy, (void* to, In from, Size n) noexcept, (to, from, n), observe_copy(to, from, n))
KBUDGET_INTERPOSE(void*, memmove, (void* to, In from, Size n) noexcept, (to, from, n), observe_copy(to, from, n))
KBUDGET_INTERPOSE(void*, __memcpy_chk, (void* to, In from, Size n, Size room) noexcept, (to, from, n, room),
                  observe_copy(to, from, n))
KBUDGET_INTERPOSE(void*, __memmove_chk, (void* to, In from, Size n, Size room) noexcept, (to, from, n, room),
                  observe_copy(to, from, n))
KBUDGET_INTERPOSE(void*, memset, (void* to, int value, Size n) noexcept, (to, value, n),
                  observe_block(to, n, Access::write))
KBUDGET_INTERPOSE(int, memcmp, (In a, In b, Size n) noexcept, (a, b, n),
                  observe_block(a, n, Access::read); tracking::observe_block(b, n, Access::read))
KBUDGET_INTERPOSE(int, bcmp, (In a, In b, Size n) noexcept, (a, b, n),
                  observe_block(a, n, Access::read); tracking::observe_block(b, n, Access::read))
KBUDGET_INTERPOSE(Size, fwrite, (In from, Size size, Size n, FILE* file), (from, size, n, file),
                  observe_block(from, size * n, Access::read))
KBUDGET_INTERPOSE(ssize_t, write, (int file, In from, Size n), (file, from, n), observe_block(from, n, Access::read))
KBUDGET_INTERPOSE(ssize_t, pwrite, (int file, In from, Size n, off_t at), (file, from, n, at),
                  observe_block(from, n, Access::read))
KBUDGET_INTERPOSE(ssize_t, pwrite64, (int file, In from, Size n, off64_t at), (file, from, n, at),
                  observe_block(from, n, Access::read))
KBUDGET_INTERPOSE(ssize_t, writev, (int file, const iovec* parts, int n), (file, parts, n), observe_parts(parts, n))
KBUDGET_INTERPOSE(ssize_t, pwritev, (int file, const iovec* parts, int n, off_t at), (file, parts, n, at),
                  observe_parts(parts, n))

// Clang calls these in place of the three without the prefix.
KBUDGET_HOOK [[gnu::alias("memcpy"), gnu::nonnull, gnu::leaf]] void* __tsan_memcpy(void* to, In from, Size n) noexcept;
KBUDGET_HOOK [[gnu::alias("memmove"), gnu::nonnull, gnu::leaf]] void* __tsan_memmove(void* to, In from, Size n) noexcept;
KBUDGET_HOOK [[gnu::alias("memset"), gnu::nonnull, gnu::leaf]] void* __tsan_memset(void* to, int value, Size n) noexcept;
// clang-format on

extern "C" [[gnu::weak]] void free(void* memory) noexcept {
  // dlsym may free the text of its last error while it looks for the real function.
  [[gnu::tls_model("initial-exec")]] static __thread volatile bool is_looking = false;
  if (memory == nullptr || is_looking) return;
  is_looking = true;
  const auto release = tracking::hidden_by<free>("free");
  is_looking = false;
  tracking::observe_release(memory);
  release(memory);
}

extern "C" [[gnu::weak]] void* realloc(void* memory, std::size_t bytes) noexcept {
  if (memory != nullptr) {
    tracking::observe_block(memory, malloc_usable_size(memory), Access::read);
    tracking::observe_release(memory);
  }
  return tracking::hidden_by<realloc>("realloc")(memory, bytes);
}

// Kokkos allocates HostSpace memory with this form, which little else uses. Like the standard's own, it calls the
// form that throws.
// NOLINTNEXTLINE(misc-new-delete-overloads)
[[gnu::weak]] void* operator new(std::size_t bytes, std::align_val_t alignment, const std::nothrow_t& /*tag*/) noexcept
    try {
  if (tracking::thread_mode.is_ignored) return operator new(bytes, alignment);
  const std::size_t page = tracking::page_size_to_allocate(bytes);
  const bool gets_pages = page >= static_cast<std::size_t>(alignment);
  void* const memory = gets_pages ? operator new((bytes + page - 1) / page * page, std::align_val_t{page})
                                  : operator new(bytes, alignment);
  tracking::observe_aligned_allocation(ByteRange::at(memory, bytes), gets_pages);
  return memory;
} catch (const std::bad_alloc&) {
  return nullptr;
}

// NOLINTEND(readability-inconsistent-declaration-parameter-name,readability-non-const-parameter,bugprone-unsafe-functions)
// NOLINTEND(bugprone-reserved-identifier,bugprone-macro-parentheses,readability-identifier-naming)
