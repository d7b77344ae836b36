#pragma once

#include <algorithm>
#include <cstdint>
#include <optional>
#include <vector>

#include "sanitizer/shadow/byte_range.hpp"

namespace kbudget::detail {

/// An element that a View has given for an index past its extent.
struct BadIndex {
  Address view = 0;  ///< Its first byte.
  ByteRange element;
  std::vector<std::int64_t> indices;
  std::vector<std::int64_t> extents;
};

/// Those of one thread. Each is a hazard only if an access follows soon, since programs take `&v(n)` as a View's end.
class BadIndices {
 public:
  void add(BadIndex index) {
    constexpr std::size_t most = 8;
    if (latest_.size() == most) latest_.erase(latest_.begin());
    latest_.push_back(std::move(index));
    accesses_left_ = 32;
  }

  /// For each access while it `is_waiting`.
  std::optional<BadIndex> take_touched(ByteRange range) {
    std::optional<BadIndex> touched;
    const auto found =
        std::find_if(latest_.begin(), latest_.end(), [&](const BadIndex& it) { return it.element.overlaps(range); });
    if (found != latest_.end()) {
      touched = std::move(*found);
      latest_.erase(found);
    }
    if (--accesses_left_ == 0) latest_.clear();
    return touched;
  }

  [[nodiscard]] bool is_waiting() const { return !latest_.empty(); }

 private:
  std::vector<BadIndex> latest_;
  int accesses_left_ = 0;
};

}  // namespace kbudget::detail
