#pragma once

#include <algorithm>
#include <map>
#include <tuple>
#include <utility>

#include "sanitizer/shadow/byte_range.hpp"

namespace kbudget::detail {

/// Values for ranges of bytes that may overlap.
template <class Value>
class RangeIndex {
  struct Entry {
    Address end;
    Value value;
  };
  using ByBegin = std::multimap<Address, Entry>;

 public:
  using Handle = typename ByBegin::const_iterator;

  /// `range` is not empty.
  Handle insert(ByteRange range, Value value) {
    return by_size_[size_class(range)].emplace(range.begin, Entry{range.end, std::move(value)});
  }

  void erase(Handle entry) {
    const auto alike = by_size_.find(size_class({entry->first, entry->second.end}));
    alike->second.erase(entry);
    if (alike->second.empty()) by_size_.erase(alike);
  }

  /// Whether `test(range, value)` is true of an entry that overlaps `range`. It must not change the index.
  template <class Test>
  [[nodiscard]] bool any_in(ByteRange range, const Test& test) const {
    for (const auto& [longest, entries] : by_size_) {
      auto it = entries.lower_bound(range.begin - std::min(range.begin, longest));
      for (; it != entries.end() && it->first < range.end; ++it) {
        const ByteRange found{it->first, it->second.end};
        if (found.overlaps(range) && test(found, it->second.value)) return true;
      }
    }
    return false;
  }

  template <class Visit>
  void for_each_in(ByteRange range, const Visit& visit) const {
    std::ignore = any_in(range, [&](ByteRange /*found*/, const Value& value) {
      visit(value);
      return false;
    });
  }

  [[nodiscard]] bool overlaps(ByteRange range) const {
    return any_in(range, [](ByteRange /*found*/, const Value& /*value*/) { return true; });
  }

 private:
  // Among ranges of about one size, those that reach an address begin shortly before it.
  static Address size_class(ByteRange range) { return ~Address{0} >> (__builtin_clzll(range.size()) / 2 * 2); }

  std::map<Address, ByBegin> by_size_;
};

}  // namespace kbudget::detail
