// The functions that the compiler calls at each access, and on entering and leaving a function. They have the names of
// ThreadSanitizer's and AddressSanitizer's, neither of which is linked.
#include <algorithm>
#include <cstdint>

#include "sanitizer/instrumentation/hooks/observe.hpp"
#include "sanitizer/instrumentation/host_memory.hpp"

// NOLINTBEGIN(bugprone-reserved-identifier,bugprone-macro-parentheses,readability-identifier-naming)

// The linker puts these around the code of this module.
extern "C" [[gnu::visibility("hidden")]] const char __ehdr_start;
extern "C" [[gnu::visibility("hidden")]] const char __etext;

namespace kbudget::detail::sanitizer {
namespace {

using Knows = AccessRecorder::Knows;

// For what a barrier has put in order, and for structs whose narrowest member has half the size.
template <std::size_t Bytes, Access How>
[[gnu::noinline]] void observe_less_usual(Address address, const void* caller) {
  constexpr std::size_t cell_bytes = std::min<std::size_t>(Bytes, 8);
  AccessRecorder& kernel = *thread_state.kernel;
  const auto key = [&] { return AccessRecorder::key_of(caller, thread_state.context.key); };
  if (kernel.try_add<cell_bytes, Bytes, How, Knows::own_team>(address, key)) return;
  if constexpr (Bytes > 1) {
    if (kernel.try_add<cell_bytes / 2, Bytes, How, Knows::own_strand>(address, key)) return;
  }
  observe_kernel_access({address, address + Bytes}, How, caller);
}

struct KeyOfCaller {
  [[gnu::always_inline]] std::uint64_t operator()() const {
    return AccessRecorder::key_of(KBUDGET_CALLER, thread_state.context.key);
  }
};

template <std::size_t Bytes, Access How>
[[gnu::always_inline]] inline void observe(const void* first) {
  const auto address = reinterpret_cast<Address>(first);
  if (AccessRecorder* const kernel = thread_state.recording[static_cast<std::size_t>(How)];
      __builtin_expect(kernel != nullptr, 1)) {
    if constexpr (How == Access::write) thread_state.last_write = address;
    if (!kernel->try_add<std::min<std::size_t>(Bytes, 8), Bytes, How, Knows::own_strand>(address, KeyOfCaller()) &&
        !thread_state.skips(address) && (How != Access::read || !thread_state.is_in_launch(address))) {
      observe_less_usual<Bytes, How>(address, KBUDGET_CALLER);
    }
  } else if ((thread_state.sees_all || pages_watched_for_access.has(address)) && !thread_state.skips(address)) {
    if constexpr (How == Access::write) thread_state.last_write = address;
    (thread_state.kernel != nullptr ? observe_kernel_access : observe_host_access)({address, address + Bytes}, How,
                                                                                   KBUDGET_CALLER);
  }
}

template <std::size_t Bytes, Access How>
[[gnu::always_inline]] inline void observe_volatile(const void* first) {
  if (thread_state.kernel == nullptr) {
    observe_block(first, Bytes, How);
  } else if (!thread_state.skips(reinterpret_cast<Address>(first))) {
    observe_kernel_volatile(ByteRange::at(first, Bytes), How, KBUDGET_CALLER);
  }
}

[[gnu::always_inline]] inline void enter_function(const void* return_address) {
  CallContext& context = thread_state.context;
  if (context.calls == nullptr) return;
  const std::uint64_t key = reinterpret_cast<Address>(return_address) * 0x9E3779B97F4A7C15U;
  context.calls->keys[context.calls->depth++] = key;
  // Unlike a sum, this gives a recursion few contexts.
  context.key ^= key;
}

[[gnu::always_inline]] inline void leave_function() {
  CallContext& context = thread_state.context;
  if (context.calls != nullptr) context.key ^= context.calls->keys[--context.calls->depth];
}

}  // namespace

KBUDGET_HOOK void __tsan_init() {
  add_observed_module({ByteRange::at(&__ehdr_start, 0).begin, ByteRange::at(&__etext, 0).begin});
  sees_frees();
}

KBUDGET_HOOK void __tsan_func_entry(void* return_address) { enter_function(return_address); }
KBUDGET_HOOK void __tsan_func_exit() { leave_function(); }
KBUDGET_HOOK [[gnu::weak]] void __cyg_profile_func_enter(void* /*function*/, void* return_address) {
  enter_function(return_address);
}
KBUDGET_HOOK [[gnu::weak]] void __cyg_profile_func_exit(void* /*function*/, void* /*return_address*/) {
  leave_function();
}

KBUDGET_HOOK void __tsan_vptr_read(void* at) { observe<sizeof(void*), Access::read>(at); }
KBUDGET_HOOK void __tsan_vptr_update(void* at, void* /*value*/) { observe<sizeof(void*), Access::write>(at); }
KBUDGET_HOOK void __tsan_read_range(void* at, std::size_t bytes) { observe_block(at, bytes, Access::read); }
KBUDGET_HOOK void __tsan_write_range(void* at, std::size_t bytes) { observe_block(at, bytes, Access::write); }

#define KBUDGET_ALIAS(name, of, ...) KBUDGET_HOOK [[gnu::alias(#of)]] void name(__VA_ARGS__);
#define KBUDGET_ACCESS(bytes, access, verb)                                                                       \
  KBUDGET_HOOK [[gnu::aligned(64)]] void __tsan_##access##bytes(void* at) { observe<bytes, Access::access>(at); } \
  KBUDGET_HOOK void __tsan_volatile_##access##bytes(void* at) { observe_volatile<bytes, Access::access>(at); }    \
  KBUDGET_ALIAS(__tsan_unaligned_##access##bytes, __tsan_##access##bytes, void*)                                  \
  KBUDGET_ALIAS(__asan_##verb##bytes, __tsan_##access##bytes, void*)
#define KBUDGET_ACCESSES(bytes) KBUDGET_ACCESS(bytes, read, load) KBUDGET_ACCESS(bytes, write, store)

// For what only the real sanitizers need to know, such as a library's description of its locks or its buffers.
#define KBUDGET_IGNORE(name) \
  KBUDGET_HOOK [[gnu::weak]] void __##name() {}

// clang-format off
KBUDGET_ACCESSES(1) KBUDGET_ACCESSES(2) KBUDGET_ACCESSES(4) KBUDGET_ACCESSES(8) KBUDGET_ACCESSES(16)
KBUDGET_ALIAS(__asan_loadN, __tsan_read_range, void*, std::size_t)
KBUDGET_ALIAS(__asan_storeN, __tsan_write_range, void*, std::size_t)

KBUDGET_IGNORE(tsan_ignore_thread_begin) KBUDGET_IGNORE(tsan_ignore_thread_end)
KBUDGET_IGNORE(tsan_acquire) KBUDGET_IGNORE(tsan_release)
KBUDGET_IGNORE(tsan_mutex_create) KBUDGET_IGNORE(tsan_mutex_destroy)
KBUDGET_IGNORE(tsan_mutex_pre_lock) KBUDGET_IGNORE(tsan_mutex_post_lock)
KBUDGET_IGNORE(tsan_mutex_pre_unlock) KBUDGET_IGNORE(tsan_mutex_post_unlock)
KBUDGET_IGNORE(tsan_mutex_pre_signal) KBUDGET_IGNORE(tsan_mutex_post_signal)
KBUDGET_IGNORE(asan_handle_no_return)
KBUDGET_IGNORE(asan_poison_memory_region) KBUDGET_IGNORE(asan_unpoison_memory_region)
KBUDGET_IGNORE(sanitizer_annotate_contiguous_container)
KBUDGET_IGNORE(sanitizer_annotate_double_ended_contiguous_container)
KBUDGET_IGNORE(sanitizer_start_switch_fiber) KBUDGET_IGNORE(sanitizer_finish_switch_fiber)
KBUDGET_IGNORE(lsan_ignore_object) KBUDGET_IGNORE(lsan_disable) KBUDGET_IGNORE(lsan_enable)
// clang-format on

}  // namespace kbudget::detail::sanitizer

// NOLINTEND(bugprone-reserved-identifier,bugprone-macro-parentheses,readability-identifier-naming)
