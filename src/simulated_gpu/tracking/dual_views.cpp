#include "simulated_gpu/tracking/dual_views.hpp"

#include <algorithm>
#include <cstring>
#include <utility>

namespace kbudget::detail {

bool DualViews::Member::differs(const ByteSet& bytes) const {
  return std::any_of(bytes.begin(), bytes.end(), [&](ByteRange range) {
    const ByteRange opposite{range.begin - own().range.begin + other().range.begin, 0};
    return std::memcmp(range.data(), opposite.data(), range.size()) != 0;
  });
}

void DualViews::set_marks(const std::shared_ptr<Pair>& pair, const unsigned* marks) {
  const auto [first, last] = by_marks_.equal_range(reinterpret_cast<Address>(pair->marks));
  const auto old = std::find_if(first, last, [&](const auto& entry) { return entry.second.lock() == pair; });
  if (old != last) by_marks_.erase(old);
  pair->marks = marks;
  if (marks != nullptr) by_marks_.emplace(reinterpret_cast<Address>(marks), pair);
}

bool DualViews::has_pair(ByteRange host, ByteRange device, const unsigned* marks) const {
  return are_opposite_sides(host, device) && members_.find(host.begin)->value.pair->marks == marks;
}

void DualViews::pair(ByteRange host, ByteRange device, const unsigned* marks) {
  if (host.empty() || host.size() != device.size() || host.overlaps(device)) return;
  if (!are_opposite_sides(host, device)) {
    forget(host);
    forget(device);
    // Either side may have been written before.
    const auto both = std::make_shared<Pair>(Pair{{Side{host, {}, device, {}}, Side{device, {}, host, {}}}});
    members_.insert(host, {both, 0});
    members_.insert(device, {both, 1});
  }
  set_marks(members_.find(host.begin)->value.pair, marks);
}

void DualViews::forget(ByteRange freed) {
  while (const auto* const entry = members_.first_in(freed)) {
    const std::shared_ptr<Pair> both = entry->value.pair;
    set_marks(both, nullptr);
    for (const Side& side : both->sides) members_.erase(side.range);
  }
  for (auto it = by_marks_.lower_bound(freed.begin); it != by_marks_.end() && it->first < freed.end;) {
    set_marks((it++)->second.lock(), nullptr);
  }
}

void DualViews::write(const Footprint& footprint, const std::function<SharedOrigin()>& origin) {
  const auto note = [&](const ByteSet& written, ByteSet Side::* set) {
    members_.for_each_in(written, [&](const auto& entry) {
      Side& own = entry.value.own();
      Side& other = entry.value.other();
      const ByteSet bytes = written.within(own.range);
      other.outdated.remove(bytes);
      other.possibly_outdated.remove(bytes);
      (own.*set).add(bytes.moved(own.range.begin, other.range.begin));
      if (SharedOrigin writer = origin()) own.writer = std::move(writer);
    });
  };
  note(footprint.possible_writes, &Side::possibly_outdated);
  note(footprint.writes, &Side::outdated);
}

bool DualViews::are_opposite_sides(ByteRange a, ByteRange b) const {
  const auto* const entry = members_.find(a.begin);
  return entry != nullptr && entry->range.contains(a) &&
         a.begin - entry->range.begin == b.begin - entry->value.other().range.begin;
}

void DualViews::make_equal(ByteRange to) {
  const Member& member = members_.find(to.begin)->value;
  const ByteSet from = ByteSet(to).moved(member.own().range.begin, member.other().range.begin);
  member.other().outdated.remove(to);
  member.other().possibly_outdated.remove(to);
  member.own().outdated.remove(from);
  member.own().possibly_outdated.remove(from);
}

std::vector<Conflict> DualViews::stale_reads(const ByteSet& reads) {
  std::vector<Conflict> found;
  members_.for_each_in(reads, [&](const auto& entry) {
    const Member& member = entry.value;
    Side& other = member.other();
    ByteSet stale = reads.within(other.outdated);
    const ByteSet doubtful = reads.within(other.possibly_outdated);
    if (member.other_is_marked()) {
      if (stale.empty() && member.differs(doubtful)) stale = doubtful;
    } else {
      if (!doubtful.empty()) other.possibly_outdated = {};
      if (!stale.empty() && !member.differs(other.outdated)) stale = other.outdated = {};
    }
    if (!stale.empty())
      found.push_back(
          {std::move(stale), Access::read, {other.writer, Access::write}, member.pair->sides[1].range.begin});
  });
  return found;
}

bool DualViews::overlaps(ByteRange range) const {
  const auto marks = by_marks_.lower_bound(range.begin);
  return members_.first_in(range) != nullptr || (marks != by_marks_.end() && marks->first < range.end);
}

bool DualViews::holds(Address address, ByteRange& around) const {
  around = around.within(members_.uniform_around(address));
  return members_.find(address) != nullptr;
}

bool DualViews::may_be_stale(Address address, ByteRange& around) const {
  if (!holds(address, around)) return false;
  const Side& other = members_.find(address)->value.other();
  around =
      around.within(other.outdated.uniform_around(address)).within(other.possibly_outdated.uniform_around(address));
  return other.outdated.contains(address) || other.possibly_outdated.contains(address);
}

}  // namespace kbudget::detail
