#pragma once

#include <map>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "check/record_row.hpp"
#include "compare/hazard_places.hpp"
#include "query/matcher.hpp"

namespace kbudget::detail {

/// Which events of a run count.
struct SummaryOptions {
  std::vector<Query> ignored{};  ///< One with `.bytes()` leaves out only the sizes.
  std::optional<Query> only{};
  bool has_all_sizes = false;  ///< Not only those of copies; and then a size that falls is a difference too.
  /// Tells hazards apart by their regions in place of their functions, which the program of an earlier run may no
  /// longer tell.
  bool has_hazards_by_region = false;
  std::set<RowKey> recorded_hazards{};  ///< A hazard that one of these stands for counts in that row.
};

struct SummedRow {
  Amount amount;
  std::vector<RowIndex> members;  ///< In the table.
  std::vector<HazardPlace> hazard_places{};
};

/// One rank's counts as a record has them.
using RunSummary = std::map<RowKey, SummedRow>;

/// By step, unless `per` is empty or the table knows no such steps. Throws `Error` if it cannot be summed up.
RunSummary summarize(const Table& table, const std::string& per, const SummaryOptions& options);

/// Whether the options leave out every event of a recorded row.
bool is_left_out(const RowKey& row, const SummaryOptions& options);

/// What kbudget could observe in this run, of `on_observed_mpi` and `on_tracked_memory`.
unsigned observed_in(const RunInfo& run);

}  // namespace kbudget::detail
