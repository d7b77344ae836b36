#include "simulated_gpu/tracking/tracker.hpp"

namespace kbudget::detail {

void Tracker::allocate(ByteRange range, Allocation allocation) {
  while (const auto* const old = allocations_.first_in(range)) allocations_.erase(old->range);
  allocations_.insert(range, std::move(allocation));
}

void Tracker::free(ByteRange range, Queue queue) {
  std::set<Subject> reported;
  check(queue, [&] { return locate_(UseKind::free); }, {{}, range}, {}, reported);
  unread_.lose(range, Waste::freed);
  intact_copies_.invalidate(range);
  dual_views_.forget(range);
  unfinished_.forget(range);
  exposed_.remove(range);
  possible_results_.remove(range);
  while (const auto* const old = allocations_.first_in(range)) {
    reported_in_section_.erase(old->range.begin);
    located_in_section_.erase(old->range.begin);
    allocations_.erase(old->range);
  }
}

void Tracker::expose(ByteRange range) {
  exposed_.add(range);
  unread_.read(range);
}

void Tracker::pair_dual_view(ByteRange host, ByteRange device, const unsigned* marks) {
  if (device_memory_in(device).contains(device)) dual_views_.pair(host, device, marks);
}

ByteSet Tracker::device_memory_in(const ByteSet& bytes) const {
  ByteSet device;
  allocations_.for_each_in(bytes, [&](const Allocations::Entry& entry) {
    if (entry.value.kind == MemoryKind::device) device.add(entry.range);
  });
  return device.within(bytes);
}

Tracker::Subject Tracker::subject_at(Address address) const {
  const auto* const entry = allocations_.find(address);
  return entry != nullptr ? entry->range.begin : 0;
}

void Tracker::report(HazardKind kind, const Conflict& conflict, const std::function<SharedOrigin()>& origin,
                     std::set<Subject>& reported) {
  const auto add = [&](Subject subject, const Allocation& memory) {
    if (reported.insert(subject).second)
      hazards_.push_back({kind, memory, {origin(), conflict.access}, conflict.earlier});
  };
  ByteSet known;
  allocations_.for_each_in(conflict.bytes, [&](const Allocations::Entry& entry) {
    add(entry.range.begin, with_label(conflict.named_after != 0 ? *allocations_.find(conflict.named_after) : entry));
    known.add(entry.range);
  });
  if (!(conflict.bytes.within(known) == conflict.bytes))
    add(0, conflict.named_after != 0 ? allocations_.find(conflict.named_after)->value : Allocation());
}

void Tracker::check(Queue queue, const std::function<SharedOrigin()>& origin, const Footprint& footprint,
                    const ByteSet& forbidden, std::set<Subject>& reported) {
  if (!forbidden.empty()) {
    report(HazardKind::wrong_side, {footprint.writes.within(forbidden), Access::write, {}}, origin, reported);
    report(HazardKind::wrong_side, {footprint.reads.within(forbidden), Access::read, {}}, origin, reported);
  }
  for (const Conflict& race : unfinished_.races(queue, footprint)) report(HazardKind::race, race, origin, reported);
}

void Tracker::follow_values(const Footprint& footprint) {
  if (open_write_) {
    // The earlier copy, not its repeat, gets the credit for what is read later.
    if (open_write_->is_repeat && open_write_->from.contains(footprint.reads.bounds()) &&
        footprint.writes == open_write_->to) {
      return;
    }
    open_write_->written.add(footprint.writes);
    open_write_->is_fully_observed &= footprint.possible_writes.empty();
  }
  if (!open_write_) possible_results_.add(footprint.possible_results);
  unread_.read(footprint.reads);
  unread_.read(footprint.possible_reads);
  ByteSet overwritten = footprint.writes;
  overwritten.remove(footprint.possible_writes);
  unread_.lose(overwritten, Waste::overwritten);
  intact_copies_.invalidate(footprint.writes);
  intact_copies_.invalidate(footprint.possible_writes);
}

void Tracker::use(Queue queue, const SharedOrigin& origin, const Footprint& footprint, const ByteSet& forbidden) {
  begin_host_section();
  const auto get_origin = [&] { return origin; };
  std::set<Subject> reported;
  check(queue, get_origin, footprint, forbidden, reported);
  follow_values(footprint);
  if (origin->kind == UseKind::copy &&
      dual_views_.are_opposite_sides(footprint.writes.bounds(), footprint.reads.bounds())) {
    dual_views_.make_equal(footprint.writes.bounds());
  } else {
    for (const Conflict& stale : dual_views_.stale_reads(footprint.reads)) {
      report(HazardKind::stale, stale, get_origin, reported);
    }
    dual_views_.write(footprint, get_origin);
  }
  if (queue.kind == Queue::Kind::host) return;
  if (forbidden.empty()) {
    unfinished_.start(queue, origin, footprint);
    return;
  }
  // An access that cannot happen on a GPU races with nothing.
  Footprint allowed = footprint;
  allowed.reads.remove(forbidden);
  allowed.writes.remove(forbidden);
  unfinished_.start(queue, origin, allowed);
}

void Tracker::copy(Queue queue, const SharedOrigin& origin, ByteRange to, ByteRange from) {
  use(queue, origin, {from, to});
  intact_copies_.add(to, from);
}

void Tracker::finish(Queue queue) {
  begin_host_section();
  unfinished_.finish(queue);
}

void Tracker::finish_all_instances() {
  begin_host_section();
  unfinished_.finish_all_instances();
}

Interest Tracker::interest(Address address, Access access, ByteRange& around) const {
  around = around.within(allocations_.uniform_around(address));
  const Subject subject = subject_at(address);
  if (reported_in_section_.count(subject) == 0 &&
      ((subject != 0 && allocations_.find(address)->value.kind == MemoryKind::device) ||
       unfinished_.would_race(address, access, around) ||
       (access == Access::read && dual_views_.may_be_stale(address, around)))) {
    return Interest::now;
  }
  if (access == Access::read) return unread_.holds(address, around) ? Interest::now : Interest::none;
  if (dual_views_.holds(address, around)) {
    return located_in_section_.count(subject) == 0 ? Interest::now : Interest::later;
  }
  return open_write_ || unread_.holds(address, around) || intact_copies_.holds(address, around) ? Interest::later
                                                                                                : Interest::none;
}

bool Tracker::follows_accesses(ByteRange range) const {
  bool is_on_gpu = false;
  allocations_.for_each_in(range,
                           [&](const Allocations::Entry& entry) { is_on_gpu |= entry.value.kind != MemoryKind::host; });
  return is_on_gpu || unread_.overlaps(range) || dual_views_.overlaps(range) || unfinished_.overlaps(range) ||
         intact_copies_.overlaps(range) || (open_write_ && open_write_->to.overlaps(range));
}

bool Tracker::knows(ByteRange range) const {
  return allocations_.first_in(range) != nullptr || exposed_.overlaps(range) || follows_accesses(range);
}

void Tracker::access_from_host(ByteRange range, Access access) {
  Footprint footprint;
  (access == Access::read ? footprint.reads : footprint.writes).add(range);
  const auto origin = [&] { return locate_(UseKind::host_code); };
  check({}, origin, footprint, device_memory_in(range), reported_in_section_);
  for (const Conflict& stale : dual_views_.stale_reads(footprint.reads)) {
    report(HazardKind::stale, stale, origin, reported_in_section_);
  }
  follow_values(footprint);
  dual_views_.write(footprint,
                    [&] { return located_in_section_.insert(subject_at(range.begin)).second ? origin() : nullptr; });
}

void Tracker::note(const Footprint& footprint) {
  follow_values(footprint);
  dual_views_.write(footprint, [] { return nullptr; });
}

void Tracker::begin_host_section() {
  reported_in_section_.clear();
  located_in_section_.clear();
}

void Tracker::begin_write(ByteRange to, ByteRange from, WasteListener listener) {
  // Each reader announces the same write.
  if (!open_write_ || !(open_write_->to == to && open_write_->from == from)) {
    // Only the copy can tell the host whether a kernel has changed a flag.
    if (!from.empty() && possible_results_.overlaps(from)) intact_copies_.invalidate(from);
    possible_results_.remove(from);
    possible_results_.remove(to);
    open_write_ = OpenWrite{to, from, {}, !from.empty() && intact_copies_.is_repeated_by(to, from)};
    // Kokkos may copy within the host by code that is not observed.
    if (!open_write_->is_repeat) unread_.read(from);
  }
  if (open_write_->is_repeat) listener(Waste::repeated);
  open_write_->listeners.push_back(std::move(listener));
}

ByteSet Tracker::end_write() {
  std::optional<OpenWrite> write = std::exchange(open_write_, {});
  if (!write || write->is_repeat || exposed_.overlaps(write->to)) return {};
  // Too many bytes can only hide waste, and too few could invent it.
  const ByteRange room{write->to.begin, allocations_.uniform_around(write->to.begin).end};
  ByteSet bytes = write->written.within(room);
  if (!write->is_fully_observed) bytes = bytes.bounds();
  if (bytes.empty() || !write->is_fully_observed || (write->from.empty() && device_memory_in(bytes).empty())) {
    // Kokkos rounds a View's size up to a multiple of 8, and leaves the rest unwritten.
    ByteRange whole = write->to.within(room);
    if (const Address end = bytes.bounds().end; end < whole.end && end + 8 > whole.end) whole.end = end;
    bytes.add(whole);
  }
  if (bytes == write->to && !write->from.empty()) intact_copies_.add(write->to, write->from);
  unread_.add(bytes, [listeners = std::move(write->listeners)](Waste waste) {
    for (const WasteListener& listener : listeners) listener(waste);
  });
  return bytes;
}

}  // namespace kbudget::detail
