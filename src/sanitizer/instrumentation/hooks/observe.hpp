// The usual cases of an access, which are compiled into each hook. Each program or shared library gets its own copy of
// this folder, as one object file.
#pragma once

#include <dlfcn.h>

#include <atomic>
#include <cstddef>

#include "sanitizer/instrumentation/access_recorder.hpp"
#include "sanitizer/instrumentation/host_accesses.hpp"
#include "sanitizer/instrumentation/kernel_accesses.hpp"
#include "sanitizer/instrumentation/thread_state.hpp"

#define KBUDGET_HOOK extern "C" [[gnu::visibility("hidden")]]
// In a function that is always inlined, this is the hook's return address, and is read only on the path that needs it.
#define KBUDGET_CALLER __builtin_return_address(0)

namespace kbudget::detail::sanitizer {

/// For an access of any size, by the program or by a library.
[[gnu::always_inline]] inline void observe_block(const volatile void* first, std::size_t bytes, Access access) {
  const ByteRange range = ByteRange::at(first, bytes);
  if (thread_state.skips(range.begin) || bytes == 0) return;
  if (access == Access::write) thread_state.last_write = range.begin;
  if (thread_state.kernel != nullptr) {
    observe_kernel_access(range, access, KBUDGET_CALLER);
  } else if (thread_state.sees_all || pages_watched_for_access.has_any(range)) {
    observe_host_access(range, access, KBUDGET_CALLER);
  }
}

/// The function that this module's hook hides: the next module's, or the C library's. Null while it is being looked
/// for, which may allocate.
template <auto Own>
[[gnu::visibility("hidden")]] auto hidden_by(const char* name) {
  static std::atomic<void*> found{nullptr};
  [[gnu::tls_model("initial-exec")]] static __thread volatile bool is_looking = false;
  if (found.load(std::memory_order_relaxed) == nullptr && !is_looking) {
    is_looking = true;
    found.store(dlsym(RTLD_NEXT, name), std::memory_order_relaxed);
    is_looking = false;
  }
  // NOLINTNEXTLINE(bugprone-unsafe-functions): the program has chosen it
  return reinterpret_cast<decltype(Own)>(found.load(std::memory_order_relaxed));
}

}  // namespace kbudget::detail::sanitizer
