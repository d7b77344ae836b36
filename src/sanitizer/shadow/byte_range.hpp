#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <limits>

namespace kbudget::detail {

using Address = std::uintptr_t;

/// The unit in which shadow memory is kept. It need not be the system's.
inline constexpr std::size_t page_bytes = 4096;

/// The bytes from `begin` up to, but without, `end`.
struct ByteRange {
  Address begin = 0;
  Address end = 0;

  static ByteRange at(const volatile void* first, std::size_t bytes) {
    const auto address = reinterpret_cast<Address>(first);
    return {address, address + bytes};
  }
  static ByteRange page_at(Address address) {
    return {address / page_bytes * page_bytes, ((address / page_bytes) + 1) * page_bytes};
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

}  // namespace kbudget::detail
