#pragma once

#include <cstdint>
#include <map>
#include <vector>

#include "model/table.hpp"

namespace kbudget::detail {

/// The rows of all ranks added up, with what tells a loop from many ranks.
class MergedRun {
 public:
  /// One stack of one row.
  struct SiteSpread {
    NumberSet ranks;
    std::int64_t most = 0;  ///< On one rank.
  };

  /// Ranks come in rising order. Returns where each of the rank's rows went.
  std::vector<RowIndex> add(std::int64_t rank, const Table& table);

  /// Its order has the fences before copies of all ranks, and the step of `step_rank()`.
  [[nodiscard]] const Table& table() const { return table_; }
  [[nodiscard]] std::int64_t ranks() const { return ranks_; }
  /// Whether all hazards and waste were seen.
  [[nodiscard]] bool tracks_memory() const { return table_.run.memory_tracking == MemoryTracking::on; }
  /// The first rank of those whose step has the most faults.
  [[nodiscard]] std::int64_t step_rank() const { return step_rank_; }
  /// A null stack stands for the events of a row that has no stacks.
  [[nodiscard]] const SiteSpread& spread(RowIndex row, const CallStack* stack) const;
  /// The innermost region that each rank left open, with those ranks.
  [[nodiscard]] const std::map<RowIndex, NumberSet>& open_regions() const { return open_regions_; }

 private:
  void add_order(std::int64_t rank, const Table& table, const std::vector<RowIndex>& places);
  void add_open_regions(std::int64_t rank, const Table& table, const std::vector<RowIndex>& places);

  Table table_;
  std::int64_t ranks_ = 0;
  std::int64_t step_rank_ = 0;
  std::int64_t faults_in_step_ = -1;
  std::vector<std::map<std::uint64_t, SiteSpread>> spreads_;  ///< By row, then by stack.
  std::map<RowIndex, NumberSet> open_regions_;
};

}  // namespace kbudget::detail
