#include "sanitizer/operations.hpp"

#include "sanitizer/locked_checker.hpp"
#include "sanitizer/settings.hpp"

namespace kbudget::detail::sanitizer {

void allocate(ByteRange data, std::size_t header_bytes, const char* label, const char* space, Side side) {
  if (!is_on()) return;
  LockedChecker locked;
  locked.watch(data);
  locked.change().allocate(data, {label, space, side, header_bytes});
}

void deallocate(ByteRange range, Queue queue) {
  if (!is_on()) return;
  LockedChecker locked;
  const bool may_race = locked.peek().shadow.unfinished.overlaps(range);
  locked.change().free(range, may_race ? locked.place_here(UseKind::free) : Places::unknown, queue);
}

void unpin(ByteRange range) {
  if (!is_on()) return;
  LockedChecker().change().waste.expose(range);
  deallocate(range, {});
}

void copy(Queue queue, ByteRange to, ByteRange from) {
  if (!is_on() || to.empty()) return;
  LockedChecker locked;
  locked.watch(to);
  locked.watch(from);
  const PlaceId place = locked.place_here(UseKind::copy);
  locked.change_before(to).use({UseKind::copy, queue, {{from, place}, {to, place}}});
}

void fill(Queue queue, ByteRange to) {
  if (!is_on() || to.empty()) return;
  LockedChecker locked;
  locked.watch(to);
  locked.change().use({UseKind::fill, queue, {{}, {to, locked.place_here(UseKind::fill)}}});
}

void order(Queue awaited, Queue waiter) {
  if (is_on()) LockedChecker().change().shadow.unfinished.order(awaited, waiter);
}

void forget_waits(Queue waiter) {
  if (is_on()) LockedChecker().change().shadow.unfinished.forget_waits(waiter);
}

void finish_reading(Queue queue, ByteRange range) {
  if (is_on()) LockedChecker().change().shadow.unfinished.finish_reading(queue, range);
}

void finish(Queue queue) {
  if (is_on()) LockedChecker().change().finish(queue);
}

void finish_all_instances() {
  if (is_on()) LockedChecker().change().finish_all_instances();
}

void pair_dual_view(ByteRange host, ByteRange device, const unsigned* marks) {
  if (!is_on() || thread_state.skips_all() || thread_state.kernel != nullptr) return;
  LockedChecker locked;
  if (locked.peek().shadow.dual_views.has_pair(host, device, marks)) return;
  locked.watch(host);
  if (marks != nullptr) locked.watch_for_free(ByteRange::at(marks, sizeof(unsigned)));
  locked.change().pair_dual_view(host, device, marks);
}

}  // namespace kbudget::detail::sanitizer
