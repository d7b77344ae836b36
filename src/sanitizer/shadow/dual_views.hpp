#pragma once

#include <array>
#include <cstddef>
#include <map>
#include <memory>

#include "sanitizer/shadow/range_map.hpp"
#include "sanitizer/shadow/use.hpp"

namespace kbudget::detail {

/// Knows, byte by byte, which side of each `DualView` is newer, and from where it was written.
class DualViews {
 public:
  struct Half {
    ByteRange range;
    ByteMap newer{};           ///< What it has written since both were equal.
    ByteMap possibly_newer{};  ///< What it may have written unseen.
    ByteMap given_up{};        ///< Those of `newer` that a sync may overwrite.
  };
  struct Pair {
    std::array<Half, 2> halves;  ///< The host's first.
    const unsigned* marks = nullptr;
  };
  /// A pair as one of its halves sees it.
  struct Member {
    std::shared_ptr<Pair> pair;
    std::size_t index = 0;

    [[nodiscard]] Half& own() const { return pair->halves[index]; }
    [[nodiscard]] Half& other() const { return pair->halves[1 - index]; }
    /// To add to an address of its own, for the same byte of the other half.
    [[nodiscard]] Address offset() const { return other().range.begin - own().range.begin; }
    [[nodiscard]] ByteRange opposite(ByteRange range) const { return {range.begin + offset(), range.end + offset()}; }
    [[nodiscard]] bool is_marked() const {
      return pair->marks != nullptr && pair->marks[index] != 0 && pair->marks[index] >= pair->marks[1 - index];
    }
    [[nodiscard]] bool other_is_marked() const {
      return pair->marks != nullptr && pair->marks[1 - index] > pair->marks[index];
    }
    /// In one of these bytes of the other half.
    [[nodiscard]] bool sides_differ(const ByteMap& bytes) const;
  };

  /// `marks`, if not null, are the DualView's two counters of modifications, the host's first.
  void pair(ByteRange host, ByteRange device, const unsigned* marks);
  [[nodiscard]] bool has_pair(ByteRange host, ByteRange device, const unsigned* marks) const;
  void forget(ByteRange freed);
  /// The program has cleared the marks of the pair that has this byte.
  void give_up_changes(Address address);

  /// Whether it copies from one half to the same bytes of the other.
  [[nodiscard]] bool is_sync(const Use& use) const;
  void follow(const Use& use);
  /// Forgets unmarked writes to the other side that left both alike. At its end a kernel may have changed what it read.
  void compare_before_kernel_reads(ByteRange range) const;

  [[nodiscard]] const RangeMap<Member>& members() const { return members_; }
  /// Whether `range` has a part of a half, or marks.
  [[nodiscard]] bool overlaps(ByteRange range) const;

 private:
  [[nodiscard]] bool are_opposite(ByteRange a, ByteRange b) const;
  void set_marks(const std::shared_ptr<Pair>& pair, const unsigned* marks);
  void write(const ByteMap& written, ByteMap Half::* state);

  RangeMap<Member> members_;
  std::multimap<Address, std::weak_ptr<Pair>> by_marks_;
};

}  // namespace kbudget::detail
