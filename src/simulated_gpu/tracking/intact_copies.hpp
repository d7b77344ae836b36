#pragma once

#include <cstddef>
#include <deque>

#include "simulated_gpu/tracking/byte_set.hpp"

namespace kbudget::detail {

/// The latest copies of which neither side has been written since.
class IntactCopies {
 public:
  static constexpr std::size_t capacity = 1024;

  void add(ByteRange to, ByteRange from);
  void invalidate(const ByteSet& written);

  /// Whether a copy between the two, in either direction, is part of an intact one. It compares the bytes as well,
  /// since a library may have written them unseen.
  [[nodiscard]] bool is_repeated_by(ByteRange to, ByteRange from) const;
  /// Whether `address` is on a side of one. Narrows `around` to where the answer holds.
  bool holds(Address address, ByteRange& around) const;
  [[nodiscard]] bool overlaps(ByteRange range) const;

 private:
  struct Copy {
    ByteRange to;
    ByteRange from;
  };

  [[nodiscard]] bool covers(ByteRange to, ByteRange from) const;

  std::deque<Copy> copies_;
};

}  // namespace kbudget::detail
