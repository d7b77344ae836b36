#pragma once

#include <iterator>
#include <map>
#include <utility>

#include "sanitizer/shadow/byte_range.hpp"

namespace kbudget::detail {

/// Values for ranges of bytes that do not overlap.
template <class Value>
class RangeMap {
 public:
  struct Entry {
    ByteRange range;
    Value value;
  };

  /// `range` must overlap no entry.
  void insert(ByteRange range, Value value) {
    if (!range.empty()) by_end_.emplace(range.end, Entry{range, std::move(value)});
  }

  /// Removes the entry that has exactly this range.
  void erase(ByteRange range) { by_end_.erase(range.end); }

  /// The lowest entry that overlaps `range`, or null.
  [[nodiscard]] const Entry* first_in(ByteRange range) const {
    const auto found = by_end_.upper_bound(range.begin);
    return found != by_end_.end() && found->second.range.overlaps(range) ? &found->second : nullptr;
  }

  [[nodiscard]] const Entry* find(Address address) const { return first_in({address, address + 1}); }
  /// Its range must stay.
  Entry* find(Address address) { return const_cast<Entry*>(std::as_const(*this).find(address)); }

  /// Visits the entries that overlap `range`, in ascending order. `visit` must not change the map.
  template <class Visit>
  void for_each_in(ByteRange range, const Visit& visit) const {
    for (auto it = by_end_.upper_bound(range.begin); it != by_end_.end() && it->second.range.overlaps(range); ++it)
      visit(it->second);
  }

  /// The entry's range at `address`, or else the gap between two entries.
  [[nodiscard]] ByteRange uniform_around(Address address) const {
    const auto next = by_end_.upper_bound(address);
    if (next != by_end_.end() && next->second.range.contains(address)) return next->second.range;
    return {next == by_end_.begin() ? 0 : std::prev(next)->first,
            next == by_end_.end() ? ByteRange::everything().end : next->second.range.begin};
  }

  [[nodiscard]] std::size_t size() const { return by_end_.size(); }

 private:
  std::map<Address, Entry> by_end_;
};

}  // namespace kbudget::detail
