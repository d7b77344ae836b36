#include "sanitizer/shadow/dual_views.hpp"

#include <algorithm>

#include "sanitizer/shadow/memory_values.hpp"
#include "sanitizer/shadow/places.hpp"

namespace kbudget::detail {

bool DualViews::Member::sides_differ(const ByteMap& bytes) const {
  for (const ByteRange extent : bytes.extents()) {
    for (ByteRange rest = extent; !rest.empty(); rest.begin += 4 * page_bytes) {
      ByteRange part = rest.within({rest.begin, rest.begin + (4 * page_bytes)});
      if (has_same_values(part, part.begin - offset())) continue;
      while (const std::optional<ByteRun> run = bytes.first_in(part)) {
        if (!has_same_values(run->range, run->range.begin - offset())) return true;
        part.begin = run->range.end;
      }
    }
  }
  return false;
}

void DualViews::set_marks(const std::shared_ptr<Pair>& pair, const unsigned* marks) {
  const auto [first, last] = by_marks_.equal_range(reinterpret_cast<Address>(pair->marks));
  const auto old = std::find_if(first, last, [&](const auto& entry) { return entry.second.lock() == pair; });
  if (old != last) by_marks_.erase(old);
  pair->marks = marks;
  if (marks != nullptr) by_marks_.emplace(reinterpret_cast<Address>(marks), pair);
}

bool DualViews::has_pair(ByteRange host, ByteRange device, const unsigned* marks) const {
  return are_opposite(host, device) && members_.find(host.begin)->value.pair->marks == marks;
}

void DualViews::pair(ByteRange host, ByteRange device, const unsigned* marks) {
  if (host.empty() || host.size() != device.size() || host.overlaps(device)) return;
  if (!are_opposite(host, device)) {
    forget(host);
    forget(device);
    // Either half may have been written before.
    const auto half = [](ByteRange range) { return Half{range, {}, {range, Places::unknown}}; };
    const auto both = std::make_shared<Pair>(Pair{{half(host), half(device)}});
    members_.insert(host, {both, 0});
    members_.insert(device, {both, 1});
  }
  set_marks(members_.find(host.begin)->value.pair, marks);
}

void DualViews::forget(ByteRange freed) {
  while (const auto* const entry = members_.first_in(freed)) {
    const std::shared_ptr<Pair> both = entry->value.pair;
    set_marks(both, nullptr);
    for (const Half& half : both->halves) members_.erase(half.range);
  }
  for (auto it = by_marks_.lower_bound(freed.begin); it != by_marks_.end() && it->first < freed.end;) {
    set_marks((it++)->second.lock(), nullptr);
  }
}

void DualViews::give_up_changes(Address address) {
  const auto* const entry = members_.find(address);
  if (entry == nullptr) return;
  for (Half& half : entry->value.pair->halves) half.given_up = half.newer;
}

bool DualViews::are_opposite(ByteRange a, ByteRange b) const {
  const auto* const entry = members_.find(a.begin);
  return entry != nullptr && entry->range.contains(a) && entry->value.opposite(a).begin == b.begin;
}

bool DualViews::is_sync(const Use& use) const {
  return use.kind == UseKind::copy && are_opposite(use.footprint.writes.bounds(), use.footprint.reads.bounds());
}

void DualViews::write(const ByteMap& written, ByteMap Half::* state) {
  ByteRange rest = written.bounds();
  while (const std::optional<ByteRun> run = written.first_in(rest)) {
    rest.begin = members_.uniform_around(run->range.begin).end;
    const auto* const entry = members_.find(run->range.begin);
    if (entry == nullptr) continue;
    const Member& member = entry->value;
    const ByteMap bytes = written.within(entry->range);
    for (ByteMap* const overwritten : {&member.other().newer, &member.other().possibly_newer}) {
      if (overwritten->overlaps(member.opposite(bytes.bounds()))) overwritten->remove(bytes.moved(member.offset()));
    }
    (member.own().*state).add(bytes);
    member.own().given_up.remove(bytes);
  }
}

void DualViews::compare_before_kernel_reads(ByteRange range) const {
  members_.for_each_in(range, [](const auto& entry) {
    const Member& member = entry.value;
    if (!member.other_is_marked() && !member.sides_differ(member.other().newer)) member.other().newer = {};
  });
}

void DualViews::follow(const Use& use) {
  if (!is_sync(use)) {
    write(use.footprint.possible_writes, &Half::possibly_newer);
    write(use.footprint.writes, &Half::newer);
    return;
  }
  for (const ByteRange range : {use.footprint.writes.bounds(), use.footprint.reads.bounds()}) {
    Half& half = members_.find(range.begin)->value.own();
    half.newer.remove(range);
    half.possibly_newer.remove(range);
    half.given_up.remove(range);
  }
}

bool DualViews::overlaps(ByteRange range) const {
  const auto marks = by_marks_.lower_bound(range.begin);
  return members_.first_in(range) != nullptr || (marks != by_marks_.end() && marks->first < range.end);
}

}  // namespace kbudget::detail
