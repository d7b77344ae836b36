#pragma once

#include <cstdint>
#include <memory>
#include <vector>

#include "counting/recent_nodes.hpp"
#include "counting/visit_waste.hpp"
#include "model/table.hpp"

namespace kbudget::detail {

struct Node;

/// A running sum of one random 64-bit number per row, weighted by each measure. Two visits did the same if it grew by
/// the same amount in both.
using Signature = ByMeasure<std::uint64_t>;

/// What the series of one thread share.
struct ThreadProgress {
  Signature signature;
  RecentNodes<Node> recent;
  std::int64_t stored_values = 0;
};

/// The visits of one region path, or the stretches before one mark, on one thread.
///
/// All that its rows count happens inside some visit. So what a new kind of visit did is their totals minus what the
/// stored kinds account for, and a visit like the last one costs a comparison.
class VisitSeries {
 public:
  VisitSeries();
  VisitSeries(const VisitSeries& other);
  VisitSeries& operator=(const VisitSeries& other);
  ~VisitSeries();

  void begin(ThreadProgress& now) {
    start_ = now.signature;
    began_ = now.recent.next_moment();
  }

  /// Ends the visit begun last. Number 0 is for a stretch that is no visit.
  void end(std::int64_t number, ThreadProgress& now) {
    if (would_extend_streak(number, now)) {
      extend_streak();
    } else {
      begin_streak(number, now);
    }
    if (waste_) waste_->end_visit(number, streak_, {!too_varied_.count, !too_varied_.bytes});
  }

  /// Whether the visit begun last follows the one before and did the same.
  [[nodiscard]] bool would_extend_streak(std::int64_t number, const ThreadProgress& now) const {
    return number == streak_next_ && now.signature.count - start_.count == streak_.count &&
           now.signature.bytes - start_.bytes == streak_.bytes;
  }
  /// Ends such a visit, unless waste is followed.
  void extend_streak() { ++streak_next_; }

  /// For a write of the current visit.
  std::shared_ptr<WasteTally> waste_tally();

  /// Stores nothing, and says so. Only for a series with no visit yet.
  void give_up() { too_varied_ = {true, true}; }

  /// From now on it has this room for each measure, and takes none from other series.
  void limit_to(std::int64_t values) { own_room_ = values; }
  [[nodiscard]] bool has_given_up() const { return too_varied_.count && too_varied_.bytes; }

  /// The visits so far, with cells that name nodes by index.
  void export_to(Visits& visits) const;

 private:
  class Kinds;

  void begin_streak(std::int64_t number, ThreadProgress& now);
  Kinds& kinds(Measure measure);

  Signature start_;
  RecentNodes<Node>::Moment began_;
  // The visits from `streak_first_` up to `streak_next_` all had signature `streak_`, and are not filed yet.
  Signature streak_;
  std::int64_t streak_first_ = -1;
  std::int64_t streak_next_ = -1;
  ByMeasure<std::unique_ptr<Kinds>> kinds_;  ///< Missing while there is nothing to store.
  ByMeasure<bool> too_varied_;
  std::int64_t own_room_ = 0;
  std::unique_ptr<VisitWaste> waste_;
};

}  // namespace kbudget::detail
