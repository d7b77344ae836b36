#pragma once

#include <cstddef>
#include <cstdint>
#include <map>
#include <vector>

#include "core/table.hpp"

namespace kbudget::detail {

struct Node;

/// A running sum of one random 64-bit number per row, weighted by each measure. Two visits did the same if it grew by
/// the same amount in both.
using Signature = ByMeasure<std::uint64_t>;

/// How many more rows one thread may look at to store visits.
using VisitAllowance = ByMeasure<std::int64_t>;

/// The visits of one region path, or the stretches before one mark, on one thread.
///
/// Everything below `scope` happens inside some visit. So what a new kind of visit did is the totals below `scope`
/// minus what the stored kinds account for, and a visit like the last one costs a comparison.
class VisitSeries {
 public:
  static constexpr std::size_t max_kinds = 1000;
  static constexpr std::int64_t max_rows_stored = 4'000'000;
  static constexpr std::size_t max_marks = 256;  ///< Names on one thread that get a series.

  void begin(const Signature& now) { start_ = now; }

  /// Ends the visit begun last. Number 0 is for a stretch that is no visit.
  void end(std::int64_t number, const Signature& now, const Node& scope, VisitAllowance& allowance) {
    const bool like_last = now.count - start_.count == streak_.count && now.bytes - start_.bytes == streak_.bytes;
    if (like_last && number == streak_next_) {
      ++streak_next_;
    } else {
      begin_streak(number, now, scope, allowance);
    }
  }

  /// Stores nothing more, and says so.
  void give_up();

  /// The visits so far, with cells that name nodes by index.
  void export_to(Visits& visits) const;

 private:
  struct Pattern {
    std::int64_t stretches = 0;  ///< Numbered or not.
    VisitGroup group;
  };
  using Patterns = std::map<std::uint64_t, Pattern>;

  void begin_streak(std::int64_t number, const Signature& now, const Node& scope, VisitAllowance& allowance);
  void file_streak(Pattern& pattern) const;
  void store(Measure measure, const Node& scope, std::int64_t& allowance);

  Signature start_;
  // The visits from `streak_first_` up to `streak_next_` all had signature `streak_`, and are not filed yet.
  Signature streak_;
  std::int64_t streak_first_ = -1;
  std::int64_t streak_next_ = -1;
  ByMeasure<Patterns> patterns_;
  ByMeasure<bool> too_varied_;
};

}  // namespace kbudget::detail
