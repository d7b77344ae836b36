#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <limits>
#include <vector>

namespace kbudget::detail {

using Address = std::uintptr_t;

/// The bytes from `begin` up to, but without, `end`.
struct ByteRange {
  Address begin = 0;
  Address end = 0;

  static ByteRange at(const volatile void* first, std::size_t bytes) {
    const auto address = reinterpret_cast<Address>(first);
    return {address, address + bytes};
  }
  static constexpr ByteRange everything() { return {0, std::numeric_limits<Address>::max()}; }

  [[nodiscard]] bool empty() const { return begin >= end; }
  [[nodiscard]] std::size_t size() const { return empty() ? 0 : end - begin; }
  [[nodiscard]] bool contains(Address address) const { return begin <= address && address < end; }
  [[nodiscard]] bool contains(ByteRange other) const { return begin <= other.begin && other.end <= end; }
  [[nodiscard]] ByteRange within(ByteRange other) const {
    return {std::max(begin, other.begin), std::min(end, other.end)};
  }
  [[nodiscard]] bool overlaps(ByteRange other) const { return !within(other).empty(); }
  /// The largest range around `address` that lies wholly inside or wholly outside this one.
  [[nodiscard]] ByteRange uniform_around(Address address) const {
    if (contains(address)) return *this;
    return address < begin ? ByteRange{0, begin} : ByteRange{end, everything().end};
  }
  // NOLINTNEXTLINE(performance-no-int-to-ptr)
  [[nodiscard]] const void* data() const { return reinterpret_cast<const void*>(begin); }

  friend bool operator==(ByteRange a, ByteRange b) { return a.begin == b.begin && a.end == b.end; }
};

/// A set of addresses, as ascending ranges that do not touch.
class ByteSet {
 public:
  using Iterator = std::vector<ByteRange>::const_iterator;

  ByteSet() = default;
  ByteSet(ByteRange range) { add(range); }

  /// Takes constant time for a range that starts behind the start of all others.
  void add(ByteRange range);
  void add(const ByteSet& other);
  void add(ByteSet&& other);
  void remove(const ByteSet& other);

  [[nodiscard]] bool empty() const { return ranges_.empty(); }
  [[nodiscard]] bool overlaps(ByteRange range) const;
  [[nodiscard]] bool contains(ByteRange range) const;
  [[nodiscard]] bool contains(Address address) const { return overlaps({address, address + 1}); }
  [[nodiscard]] ByteSet within(const ByteSet& other) const;
  /// Each address moved as from `from` to `to`.
  [[nodiscard]] ByteSet moved(Address from, Address to) const;
  /// The smallest range that holds the set.
  [[nodiscard]] ByteRange bounds() const;
  /// The largest range around `address` that lies wholly inside or wholly outside the set.
  [[nodiscard]] ByteRange uniform_around(Address address) const;

  [[nodiscard]] Iterator begin() const { return ranges_.begin(); }
  [[nodiscard]] Iterator end() const { return ranges_.end(); }

  friend bool operator==(const ByteSet& a, const ByteSet& b) { return a.ranges_ == b.ranges_; }

 private:
  [[nodiscard]] Iterator first_ending_after(Address address) const;

  std::vector<ByteRange> ranges_;
};

}  // namespace kbudget::detail
