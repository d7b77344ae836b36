#pragma once

#include <algorithm>
#include <cstdint>
#include <map>
#include <string>
#include <tuple>

#include "query/vocabulary.hpp"
#include "util/number_set.hpp"

namespace kbudget::detail {

/// The least and the most that a selector counted. They differ only between visits.
struct CountRange {
  std::int64_t low = 0;
  std::int64_t high = 0;

  /// "3" or "1 to 3".
  [[nodiscard]] std::string text() const {
    return std::to_string(low) + (low == high ? "" : " to " + std::to_string(high));
  }
  bool operator<(const CountRange& other) const { return std::tie(low, high) < std::tie(other.low, other.high); }
};

/// The ranks that counted each.
using RanksByCount = std::map<CountRange, NumberSet>;

/// One count over the ranks, in a fixed size that an MPI reduction can combine.
class RankStats {
 public:
  RankStats() = default;
  explicit RankStats(const RanksByCount& counts);

  void add(std::int64_t rank, std::int64_t count) { add(rank, {count, count}); }
  void add(std::int64_t rank, const CountRange& range) { add(RankStats(range, rank, 1)); }
  void add(const NumberSet& ranks, const CountRange& range) { add(RankStats(range, ranks.front(), ranks.size())); }
  void add(const RankStats& other);

  /// How many ranks gave a count.
  [[nodiscard]] std::int64_t ranks() const { return ranks_; }
  /// Bounds on the reduced count over all visits, which meet if each rank's visits agree. With no reduction, from the
  /// least to the most that any rank counted.
  [[nodiscard]] CountRange reduced(Reduction how) const;

  [[nodiscard]] std::int64_t total() const { return sum_.high; }
  [[nodiscard]] std::int64_t most() const { return largest_.high; }
  /// Of `all_ranks`, those that gave no count have 0.
  [[nodiscard]] std::int64_t least(std::int64_t all_ranks) const {
    return ranks_ < all_ranks ? std::min<std::int64_t>(smallest_.low, 0) : smallest_.low;
  }
  /// The first rank with the most.
  [[nodiscard]] std::int64_t worst_rank() const { return worst_rank_; }

 private:
  RankStats(const CountRange& range, std::int64_t first_rank, std::int64_t ranks)
      : ranks_(ranks),
        sum_{range.low * ranks, range.high * ranks},
        largest_(range),
        smallest_(range),
        worst_rank_(first_rank) {}

  std::int64_t ranks_ = 0;
  CountRange sum_;
  CountRange largest_;
  CountRange smallest_;
  std::int64_t worst_rank_ = 0;
};

}  // namespace kbudget::detail
