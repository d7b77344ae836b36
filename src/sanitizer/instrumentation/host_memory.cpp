#include "sanitizer/instrumentation/host_memory.hpp"

#include <cstdlib>

#include "model/kokkos_names.hpp"
#include "sanitizer/instrumentation/page_probe.hpp"
#include "sanitizer/locked_checker.hpp"
#include "sanitizer/settings.hpp"

namespace kbudget::detail::sanitizer {

bool sees_frees() {
  static const bool sees_both = [] {
    const auto is_seen = [](void* (*allocator)(std::size_t), void (*deallocator)(void*)) {
      // Volatile, or the compiler would drop the pair of calls.
      const volatile auto allocate = allocator;
      const volatile auto release = deallocator;
      void* const memory = allocate(1);
      thread_state.last_freed = nullptr;
      const auto address = reinterpret_cast<Address>(memory);
      release(memory);
      return reinterpret_cast<Address>(thread_state.last_freed) == address;
    };
    has_started = true;
    delete_bypasses_free = !is_seen(operator new, operator delete);
    return is_seen(std::malloc, std::free) && is_seen(operator new, operator delete);
  }();
  return sees_both;
}

std::size_t page_size_to_allocate(std::size_t bytes) {
  if (!is_on() || bytes <= view_header_bytes || bytes >= SIZE_MAX / 2) return 0;
  return LockedChecker().unseen_reads().may_pad_view() ? page_probe::system_page_bytes() : 0;
}

void observe_aligned_allocation(ByteRange block, bool has_own_pages) {
  if (!is_on() || block.size() <= view_header_bytes) return;
  LockedChecker locked;
  locked.watch_for_free(block);
  if (has_own_pages) locked.unseen_reads().add_padded_view();
  const ByteRange data{block.begin + view_header_bytes, block.end};
  locked.watch(data);
  locked.change().allocate(data, {"", "Host", Side::host, view_header_bytes, has_own_pages});
  locked.change().leave_unwritten(data);
}

std::size_t given_alignment(const void* block, std::size_t asked_for) {
  if (thread_state.skips_all()) return asked_for;
  const LockedChecker locked;
  const auto* const view = locked.peek().shadow.allocations.find(ByteRange::at(block, view_header_bytes).end);
  return view != nullptr && view->value.has_own_pages ? page_probe::system_page_bytes() : asked_for;
}

void observe_free(ByteRange range, const void* caller) {
  LockedChecker locked;
  if (!locked.peek().knows(range)) return;
  locked.unseen_reads().release(range, locked.change());
  const bool may_race = locked.peek().shadow.unfinished.overlaps(range);
  locked.change().free(range, may_race ? locked.place_here(UseKind::free, "", caller) : Places::unknown);
}

}  // namespace kbudget::detail::sanitizer
