#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <map>
#include <memory>
#include <vector>

#include "model/table.hpp"

namespace kbudget::detail {

/// The waste found so far among the writes of some stretch of time.
struct WasteTally {
  std::int64_t undecided = 0;
  std::map<RowIndex, ByMeasure<std::int64_t>> by_node;
};

/// Charges waste to the visit of one `VisitSeries` that made the write, though that is stored before the waste shows.
class VisitWaste {
 public:
  /// For a write of the current visit.
  std::shared_ptr<WasteTally> tally();
  /// Number 0 is for a stretch that is no visit. `is_stored` says by which measures the series keeps its visits.
  void end_visit(std::int64_t number, ByMeasure<std::uint64_t> signature, ByMeasure<bool> is_stored);

  /// Moves the visits that wasted something into groups of their own. `place_of` finds a signature among `groups`.
  void split_groups(Measure measure, std::vector<VisitGroup>& groups,
                    const std::function<std::size_t(std::uint64_t)>& place_of) const;

 private:
  struct Visit {
    std::int64_t number = 0;
    ByMeasure<std::uint64_t> signature;
    std::vector<std::shared_ptr<WasteTally>> tallies;
  };
  using Cells = std::map<RowIndex, std::int64_t>;
  /// By signature and waste. The groups have no cells.
  using Groups = std::map<std::uint64_t, std::map<Cells, VisitGroup>>;

  static void file(const Visit& visit, Measure measure, Groups& groups);

  std::vector<std::shared_ptr<WasteTally>> current_;
  std::vector<Visit> undecided_;
  std::size_t next_sweep_ = 0;
  ByMeasure<Groups> decided_;
};

}  // namespace kbudget::detail
