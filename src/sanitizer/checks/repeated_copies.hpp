#pragma once

#include <array>
#include <list>

#include "sanitizer/shadow/byte_map.hpp"
#include "sanitizer/shadow/range_index.hpp"

namespace kbudget::detail {

/// Finds a copy that repeats or reverses an earlier one, of which neither side has been written since.
class RepeatedCopies {
 public:
  void add(ByteRange to, ByteRange from);
  void write(const ByteMap& bytes);
  /// A kernel could have written these bytes, given other data. Only a copy can tell the host whether it did.
  void write_possibly(const ByteMap& bytes) { possible_results_.add(bytes); }
  void forget(ByteRange freed);

  /// For the start of each copy or fill. It compares the bytes as well, since a library may have written them unseen.
  bool is_repeat(ByteRange to, ByteRange from);
  /// Whether `address` is on a side of an intact copy. Narrows `around` to where the answer holds.
  bool holds(Address address, ByteRange& around) const;
  [[nodiscard]] bool overlaps(ByteRange range) const { return targets_.overlaps(range) || sources_.overlaps(range); }

 private:
  struct Copy;
  using Copies = std::list<Copy>;
  using Index = RangeIndex<Copies::iterator>;

  struct Copy {
    ByteRange to;
    ByteRange from;
    Index::Handle as_target{};
    Index::Handle as_source{};
  };

  [[nodiscard]] bool covers(ByteRange to, ByteRange from) const;

  Copies intact_;
  Index targets_;
  Index sources_;
  ByteMap possible_results_;  ///< Since the last copy to or from them.
};

}  // namespace kbudget::detail
