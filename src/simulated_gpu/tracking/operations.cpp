#include "simulated_gpu/tracking/operations.hpp"

#include "model/kokkos_names.hpp"
#include "simulated_gpu/tracking/origins.hpp"
#include "simulated_gpu/tracking/page_probe.hpp"
#include "simulated_gpu/tracking/process_tracker.hpp"
#include "simulated_gpu/tracking/settings.hpp"

namespace kbudget::detail::tracking {

void allocate(ByteRange data, std::size_t header_bytes, const char* label, const char* space, MemoryKind kind) {
  if (!is_on()) return;
  LockedTracker locked;
  locked.watch(data);
  locked.change().allocate(data, {label, space, kind, header_bytes});
}

std::size_t page_size_to_allocate(std::size_t bytes) {
  if (!is_on() || bytes <= view_header_bytes) return 0;
  constexpr std::size_t most_padding = std::size_t{16} << 20U;
  const std::size_t page = page_probe::page_bytes();
  return LockedTracker().peek().allocations().size() * page < most_padding && bytes < SIZE_MAX / 2 ? page : 0;
}

void observe_aligned_allocation(ByteRange block, bool has_own_pages) {
  if (!is_on() || block.size() <= view_header_bytes) return;
  LockedTracker locked;
  locked.watch_for_free(block);
  locked.change().allocate({block.begin + view_header_bytes, block.end},
                           {"", "Host", MemoryKind::host, view_header_bytes, has_own_pages});
}

void deallocate(ByteRange range, Queue queue) {
  if (is_on()) LockedTracker().change().free(range, queue);
}

void unpin(ByteRange range) {
  if (!is_on()) return;
  LockedTracker locked;
  locked.change().expose(range);
  locked.change().free(range);
}

void copy(Queue queue, ByteRange to, ByteRange from) {
  if (!is_on() || to.empty()) return;
  LockedTracker locked;
  locked.watch(to);
  locked.watch(from);
  locked.change_before(to).copy(queue, origin_here(UseKind::copy, ""), to, from);
}

void fill(Queue queue, ByteRange to) {
  if (!is_on() || to.empty()) return;
  LockedTracker locked;
  locked.watch(to);
  locked.change().use(queue, origin_here(UseKind::fill, ""), {{}, to});
}

void order(Queue awaited, Queue waiter) {
  if (is_on()) LockedTracker().change().order(awaited, waiter);
}

void forget_waits(Queue waiter) {
  if (is_on()) LockedTracker().change().forget_waits(waiter);
}

void finish_reading(Queue queue, ByteRange range) {
  if (is_on()) LockedTracker().change().finish_reading(queue, range);
}

void finish(Queue queue) {
  if (is_on()) LockedTracker().change().finish(queue);
}

void finish_all_instances() {
  if (is_on()) LockedTracker().change().finish_all_instances();
}

void pair_dual_view(ByteRange host, ByteRange device, const unsigned* marks) {
  if (!is_on() || thread_mode.is_ignored) return;
  LockedTracker locked;
  if (locked.peek().knows_dual_view(host, device, marks)) return;
  locked.watch(host);
  if (marks != nullptr) locked.watch_for_free(ByteRange::at(marks, sizeof(unsigned)));
  locked.change().pair_dual_view(host, device, marks);
}

}  // namespace kbudget::detail::tracking
