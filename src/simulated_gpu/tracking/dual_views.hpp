#pragma once

#include <array>
#include <cstddef>
#include <functional>
#include <memory>
#include <vector>

#include "simulated_gpu/tracking/range_map.hpp"
#include "simulated_gpu/tracking/use.hpp"

namespace kbudget::detail {

/// Knows, byte by byte, which side of each `DualView` is newer.
///
/// Reading a byte that the other side has written since is stale if that side is marked as modified. Without the mark
/// it is stale only if the sides differ, since a program may fill both alike.
class DualViews {
 public:
  /// `marks`, if not null, are the DualView's two counters of modifications, the host's first.
  void pair(ByteRange host, ByteRange device, const unsigned* marks);
  [[nodiscard]] bool has_pair(ByteRange host, ByteRange device, const unsigned* marks) const;
  void forget(ByteRange freed);

  /// `origin` is called only if a side is written.
  void write(const Footprint& footprint, const std::function<SharedOrigin()>& origin);
  [[nodiscard]] bool are_opposite_sides(ByteRange a, ByteRange b) const;
  /// Notes a copy between opposite sides.
  void make_equal(ByteRange to);
  std::vector<Conflict> stale_reads(const ByteSet& reads);

  /// Whether `address` is on a side. Narrows `around` to where the answer holds; likewise the next.
  bool holds(Address address, ByteRange& around) const;
  bool may_be_stale(Address address, ByteRange& around) const;
  /// Whether `range` has a part of a side, or marks.
  [[nodiscard]] bool overlaps(ByteRange range) const;

 private:
  /// Its sets hold addresses of the opposite side.
  struct Side {
    ByteRange range;
    ByteSet outdated;           ///< What this side has written since they were equal.
    ByteSet possibly_outdated;  ///< What it may have written unseen.
    SharedOrigin writer;
  };
  struct Pair {
    std::array<Side, 2> sides;
    const unsigned* marks = nullptr;
  };
  struct Member {
    std::shared_ptr<Pair> pair;
    std::size_t index = 0;

    [[nodiscard]] Side& own() const { return pair->sides[index]; }
    [[nodiscard]] Side& other() const { return pair->sides[1 - index]; }
    [[nodiscard]] bool other_is_marked() const {
      return pair->marks != nullptr && pair->marks[1 - index] > pair->marks[index];
    }
    /// Whether the sides differ in any of these bytes of its own.
    [[nodiscard]] bool differs(const ByteSet& bytes) const;
  };

  void set_marks(const std::shared_ptr<Pair>& pair, const unsigned* marks);

  RangeMap<Member> members_;
  std::multimap<Address, std::weak_ptr<Pair>> by_marks_;
};

}  // namespace kbudget::detail
