// Stands in for the functions that allocate and free. They are weak, so that a program may have its own.
#include <malloc.h>

#include <cstdlib>
#include <new>

#include "sanitizer/instrumentation/hooks/observe.hpp"
#include "sanitizer/instrumentation/host_accesses.hpp"
#include "sanitizer/instrumentation/host_memory.hpp"

// NOLINTBEGIN(readability-inconsistent-declaration-parameter-name)

namespace kbudget::detail::sanitizer {
namespace {

// What a kernel allocates is on the device.
[[gnu::always_inline]] inline void* observe_allocation(void* memory, std::size_t bytes) {
  if (thread_state.kernel != nullptr && !thread_state.skips_all() && memory != nullptr)
    add_lasting_device_memory(ByteRange::at(memory, bytes));
  return memory;
}

[[gnu::always_inline]] inline void observe_release(void* memory) {
  thread_state.last_freed = memory;
  if (thread_state.skips_all() || !has_started) return;
  const ByteRange range = ByteRange::at(memory, malloc_usable_size(memory));
  if (thread_state.kernel != nullptr) {
    remove_lasting_device_memory(range);
    return;
  }
  if (thread_state.sees_all) settle_host_write();
  if (pages_watched_for_free.has_any(range)) observe_free(range, KBUDGET_CALLER);
}

}  // namespace
}  // namespace kbudget::detail::sanitizer

namespace sanitizer = kbudget::detail::sanitizer;

extern "C" [[gnu::weak]] void* malloc(std::size_t bytes) noexcept {
  const auto allocate = sanitizer::hidden_by<malloc>("malloc");
  return allocate == nullptr ? nullptr : sanitizer::observe_allocation(allocate(bytes), bytes);
}

extern "C" [[gnu::weak]] void* aligned_alloc(std::size_t alignment, std::size_t bytes) noexcept {
  return sanitizer::observe_allocation(sanitizer::hidden_by<aligned_alloc>("aligned_alloc")(alignment, bytes), bytes);
}

extern "C" [[gnu::weak]] void free(void* memory) noexcept {
  const auto release = memory == nullptr ? nullptr : sanitizer::hidden_by<free>("free");
  if (release == nullptr) return;
  sanitizer::observe_release(memory);
  release(memory);
}

extern "C" [[gnu::weak]] void* realloc(void* memory, std::size_t bytes) noexcept {
  if (memory != nullptr) {
    sanitizer::observe_block(memory, malloc_usable_size(memory), kbudget::detail::Access::read);
    sanitizer::observe_release(memory);
  }
  return sanitizer::observe_allocation(sanitizer::hidden_by<realloc>("realloc")(memory, bytes), bytes);
}

// By the names that the linker knows them by.
// NOLINTBEGIN(readability-identifier-naming,bugprone-macro-parentheses)
#define KBUDGET_DELETE(symbol, parameters, arguments, before)                             \
  extern "C" [[gnu::weak]] void kbudget##symbol parameters noexcept __asm__(#symbol);     \
  void kbudget##symbol parameters noexcept {                                              \
    if (sanitizer::delete_bypasses_free && memory != nullptr) {                           \
      before;                                                                             \
      sanitizer::observe_release(memory);                                                 \
    }                                                                                     \
    if (const auto next = sanitizer::hidden_by<kbudget##symbol>(#symbol)) next arguments; \
  }
KBUDGET_DELETE(_ZdlPv, (void* memory), (memory), )
KBUDGET_DELETE(_ZdaPv, (void* memory), (memory), )
KBUDGET_DELETE(_ZdlPvm, (void* memory, std::size_t bytes), (memory, bytes), )
KBUDGET_DELETE(_ZdaPvm, (void* memory, std::size_t bytes), (memory, bytes), )
KBUDGET_DELETE(_ZdlPvSt11align_val_t, (void* memory, std::size_t alignment), (memory, alignment),
               alignment = sanitizer::given_alignment(memory, alignment))
// NOLINTEND(readability-identifier-naming,bugprone-macro-parentheses)

// NOLINTBEGIN(misc-new-delete-overloads)
[[gnu::weak]] void operator delete(void* memory, std::size_t /*bytes*/, std::align_val_t alignment) noexcept {
  operator delete(memory, alignment);
}
[[gnu::weak]] void operator delete(void* memory, std::align_val_t alignment, const std::nothrow_t& /*tag*/) noexcept {
  operator delete(memory, alignment);
}
// NOLINTEND(misc-new-delete-overloads)

// Kokkos allocates HostSpace memory with this form, which little else uses. Like the standard's own, it calls the
// form that throws.
// NOLINTNEXTLINE(misc-new-delete-overloads)
[[gnu::weak]] void* operator new(std::size_t bytes, std::align_val_t alignment, const std::nothrow_t& /*tag*/) noexcept
    try {
  if (sanitizer::thread_state.skips_all() || sanitizer::thread_state.kernel != nullptr)
    return operator new(bytes, alignment);
  const std::size_t page = sanitizer::page_size_to_allocate(bytes);
  const bool gets_pages = page >= static_cast<std::size_t>(alignment);
  void* const memory = gets_pages ? operator new((bytes + page - 1) / page * page, std::align_val_t{page})
                                  : operator new(bytes, alignment);
  sanitizer::observe_aligned_allocation(kbudget::detail::ByteRange::at(memory, bytes), gets_pages);
  return memory;
} catch (const std::bad_alloc&) {
  return nullptr;
}

// NOLINTEND(readability-inconsistent-declaration-parameter-name)
