#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "query/matcher.hpp"
#include "query/rank_stats.hpp"

namespace kbudget::detail {

/// What one query finds in one table.
struct QueryResult {
  /// Missing if there is a problem, or no visit to apply `.per()` to.
  std::optional<CountRange> range;
  std::uint64_t unknown_names = 0;  ///< See `find_unknown_names`.
  /// Why the table cannot answer.
  std::string problem;
};

/// One bit for each of `Query::all_filters` that names a region, mark or memory space unknown to this table.
std::uint64_t find_unknown_names(const Query& query, Matcher& matcher);

QueryResult evaluate(const Query& query, Matcher& matcher);

/// Says what the first of the `unknown_names` filters names, with a suggestion from `table` unless that is null.
std::string describe_unknown_name(const Query& query, std::uint64_t unknown_names, const Table* table);

/// What a query with `.per()` counts in each visit of a group.
struct GroupCount {
  const VisitGroup* group;
  std::int64_t count;
};

/// For the groups that the query applies to.
std::vector<GroupCount> count_visits(const Query& query, Matcher& matcher);
/// The visits that `.skip()` leaves out.
std::int64_t skipped_visits(const Query& query);

std::int64_t sum_of(const std::vector<Cell>& cells);

/// Why a query about hazards or waste has no answer, or "".
std::string problem_with_tracking(const Query& query, MemoryTracking tracking);

/// Why a count of no hazards says nothing while `RunInfo::device_unused` holds for the whole run.
inline constexpr const char* unused_device_problem =
    "nothing in this run used the simulated GPU, so no hazard could show; run the code that uses Kokkos' default "
    "execution space";

}  // namespace kbudget::detail
