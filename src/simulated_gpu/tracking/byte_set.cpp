#include "simulated_gpu/tracking/byte_set.hpp"

#include <iterator>
#include <utility>

namespace kbudget::detail {

ByteSet::Iterator ByteSet::first_ending_after(Address address) const {
  return std::partition_point(begin(), end(), [&](ByteRange range) { return range.end <= address; });
}

void ByteSet::add(ByteRange range) {
  if (range.empty()) return;
  if (empty() || ranges_.back().end < range.begin) {
    ranges_.push_back(range);
  } else if (ranges_.back().begin <= range.begin) {
    ranges_.back().end = std::max(ranges_.back().end, range.end);
  } else {
    const auto first = std::partition_point(begin(), end(), [&](ByteRange it) { return it.end < range.begin; });
    auto last = first;
    for (; last != end() && last->begin <= range.end; ++last) {
      range = {std::min(range.begin, last->begin), std::max(range.end, last->end)};
    }
    ranges_.insert(ranges_.erase(first, last), range);
  }
}

void ByteSet::add(const ByteSet& other) {
  if (std::all_of(other.begin(), other.end(), [&](ByteRange range) { return contains(range); })) return;
  ByteSet sum;
  sum.ranges_.reserve(ranges_.size() + other.ranges_.size());
  auto mine = begin();
  for (const ByteRange range : other) {
    for (; mine != end() && mine->begin < range.begin; ++mine) sum.add(*mine);
    sum.add(range);
  }
  for (; mine != end(); ++mine) sum.add(*mine);
  *this = std::move(sum);
}

void ByteSet::add(ByteSet&& other) {
  if (empty()) std::swap(ranges_, other.ranges_);
  add(other);
}

void ByteSet::remove(const ByteSet& other) {
  const ByteSet common = within(other);
  if (common.empty()) return;
  ByteSet rest;
  auto hole = common.begin();
  for (ByteRange range : ranges_) {
    for (; hole != common.end() && hole->begin < range.end; ++hole) {
      rest.add(ByteRange{range.begin, hole->begin});
      range.begin = hole->end;
    }
    rest.add(range);
  }
  *this = std::move(rest);
}

bool ByteSet::overlaps(ByteRange range) const {
  const auto found = first_ending_after(range.begin);
  return found != end() && found->overlaps(range);
}

bool ByteSet::contains(ByteRange range) const {
  const auto found = first_ending_after(range.begin);
  return found != end() && found->contains(range);
}

ByteSet ByteSet::within(const ByteSet& other) const {
  const bool is_shorter = ranges_.size() <= other.ranges_.size();
  const ByteSet& longer = is_shorter ? other : *this;
  ByteSet common;
  for (const ByteRange range : is_shorter ? *this : other) {
    for (auto it = longer.first_ending_after(range.begin); it != longer.end() && it->begin < range.end; ++it) {
      common.ranges_.push_back(it->within(range));
    }
  }
  return common;
}

ByteSet ByteSet::moved(Address from, Address to) const {
  ByteSet result = *this;
  for (ByteRange& range : result.ranges_) range = {range.begin - from + to, range.end - from + to};
  return result;
}

ByteRange ByteSet::bounds() const {
  return empty() ? ByteRange{} : ByteRange{ranges_.front().begin, ranges_.back().end};
}

ByteRange ByteSet::uniform_around(Address address) const {
  const auto next = first_ending_after(address);
  if (next != end() && next->contains(address)) return *next;
  return {next == begin() ? 0 : std::prev(next)->end, next == end() ? ByteRange::everything().end : next->begin};
}

}  // namespace kbudget::detail
