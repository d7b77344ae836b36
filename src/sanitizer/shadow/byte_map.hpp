#pragma once

#include <functional>
#include <map>
#include <memory>
#include <optional>
#include <vector>

#include "sanitizer/shadow/page_pattern.hpp"

namespace kbudget::detail {

/// A value for each byte of memory. Its size follows the irregularity of the values, not the number of bytes, and an
/// operation with another map takes time only where they meet.
class ByteMap {
 public:
  using SharedPattern = std::shared_ptr<const PagePattern>;
  /// Of a byte's values in this map and in another, neither of which is 0.
  template <class Result>
  using OfBoth = std::function<Result(ShadowValue mine, ShadowValue theirs)>;

  /// A byte that has a value in two maps.
  struct Meeting {
    Address address;
    ShadowValue mine;
    ShadowValue theirs;
  };

  ByteMap() = default;
  /// A map that serves as a set has the value 1.
  ByteMap(ByteRange range, ShadowValue value = 1) { put({range, value, nullptr}); }
  /// Of ranges in ascending order of their starts.
  ByteMap(const std::vector<ByteRange>& ranges, ShadowValue value);

  /// The page lies behind all that the map has.
  void append_page(Address page, const SharedPattern& pattern) { put({ByteRange::page_at(page), 0, pattern}); }
  /// Takes the values of `other`. Where this map has one too, it takes `choose` of both, or else that of `other`.
  void add(const ByteMap& other, const OfBoth<ShadowValue>& choose = nullptr);
  void remove(const ByteMap& other);
  /// Only the bytes in `range` that have this value.
  void remove(ByteRange range, ShadowValue value);

  [[nodiscard]] bool empty() const { return by_end_.empty(); }
  /// The smallest range that holds all values.
  [[nodiscard]] ByteRange bounds() const;
  /// Ascending ranges that hold all values, and no gap as large as a page.
  [[nodiscard]] std::vector<ByteRange> extents() const;
  /// Narrows `around` to bytes that have the same value.
  ShadowValue at(Address address, ByteRange& around) const;
  /// The first run in `range` that has a value. A longer run may come in parts.
  [[nodiscard]] std::optional<ByteRun> first_in(ByteRange range) const;
  [[nodiscard]] bool overlaps(ByteRange range) const { return first_in(range).has_value(); }
  [[nodiscard]] bool contains(ByteRange range) const;
  /// The first byte in `range` whose two values `count`. Bytes with a pair that did not count may be skipped.
  [[nodiscard]] std::optional<Meeting> first_meeting(const ByteMap& other, ByteRange range,
                                                     const OfBoth<bool>& count = nullptr) const;

  [[nodiscard]] ByteMap within(ByteRange range) const;
  /// The same bytes, all with this value.
  [[nodiscard]] ByteMap with_value(ShadowValue value) const;
  /// With `offset` added to each address.
  [[nodiscard]] ByteMap moved(Address offset) const;

 private:
  /// It has one value or a pattern. In a map, its first and last byte have a value.
  struct Piece {
    ByteRange range;
    ShadowValue value = 0;
    SharedPattern pattern;

    [[nodiscard]] ByteRun run_from(Address address) const;
    /// `part` out to the edges of its pages, at each end where the pattern has no value there.
    [[nodiscard]] ByteRange with_empty_ends(ByteRange part) const;
    [[nodiscard]] Piece over(ByteRange other) const { return {other, value, pattern}; }
    [[nodiscard]] bool looks_like(const Piece& other) const { return value == other.value && pattern == other.pattern; }
  };
  using Pieces = std::map<Address, Piece>;

  /// A copy at `offset`, with `value` unless that is 0, and with each pattern changed to match.
  [[nodiscard]] ByteMap changed(Address offset, ShadowValue value,
                                const std::function<PagePattern(const PagePattern&)>& change) const;
  static Piece blend(const Piece& mine, const Piece& theirs, const OfBoth<ShadowValue>& choose, bool fills_gaps);
  /// The part of `mine` that `theirs` covers. It gives the next piece if nothing has changed, or else the end.
  Pieces::iterator replace(Pieces::iterator mine, const Piece& theirs, const Piece& by);
  /// If the page has many. Each piece that meets a pattern takes as long as a whole page.
  void join_pieces(ByteRange page);
  /// The first that ends after `theirs` begins. A right `guess` saves the search. It joins each page only once.
  Pieces::iterator first_piece_for(const Piece& theirs, Pieces::iterator guess, ByteRange& joined);
  void combine(const ByteMap& other, const OfBoth<ShadowValue>& choose, bool fills_gaps);
  /// The map has nothing in its range.
  void put(Piece piece);
  void insert(Piece piece);
  void clear(ByteRange range);

  Pieces by_end_;
};

}  // namespace kbudget::detail
