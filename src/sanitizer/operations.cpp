#include "sanitizer/operations.hpp"

#include <utility>

#include "sanitizer/instrumentation/host_accesses.hpp"
#include "sanitizer/locked_checker.hpp"
#include "sanitizer/settings.hpp"

namespace kbudget::detail::sanitizer {

void* take_from_arena(std::size_t bytes) {
  if (!is_on()) return nullptr;
  LockedChecker locked;
  Shadow& shadow = locked.change().shadow;
  const Address first = shadow.arena.allocate(bytes);
  if (first != 0) shadow.blocks.erase(shadow.arena.area_at(first));
  return const_cast<void*>(ByteRange{first, first}.data());
}

bool return_to_arena(void* memory) {
  return is_on() && LockedChecker().change().shadow.arena.free(reinterpret_cast<Address>(memory));
}

void allocate(ByteRange data, Allocation allocation, bool has_values) {
  if (!is_on()) return;
  LockedChecker locked;
  locked.watch(data);
  locked.watch(locked.peek().shadow.arena.area_at(data.begin));
  locked.change().allocate(data, std::move(allocation));
  if (!has_values) locked.change().leave_unwritten(data);
}

void describe_view(ByteRange data, ViewShape shape) {
  if (is_on()) LockedChecker().change().describe_view(data, std::move(shape));
}

void deallocate(ByteRange range, Queue queue) {
  if (!is_on()) return;
  LockedChecker locked;
  locked.change().free(range, locked.place_here(UseKind::free), queue);
}

void unpin(ByteRange range) {
  if (!is_on()) return;
  LockedChecker().change().waste.expose(range);
  deallocate(range, {});
}

void copy(Queue queue, ByteRange to, ByteRange from) {
  if (!is_on() || to.empty()) return;
  settle_host_reads();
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

void give_up_changes(Address in_dual_view) {
  if (!is_on() || thread_state.skips_all() || thread_state.kernel != nullptr) return;
  LockedChecker().change().shadow.dual_views.give_up_changes(in_dual_view);
}

}  // namespace kbudget::detail::sanitizer
