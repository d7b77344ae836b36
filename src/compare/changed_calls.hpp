#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "compare/expectation.hpp"
#include "util/map_cursor.hpp"

namespace kbudget::detail {

/// The part of a row's change that one place in the source accounts for.
struct PlacedChange {
  const RowKey* row;
  CallPlace line;  ///< With no place if the call is gone.
  std::string function;
  std::int64_t by = 0;
  bool is_new = false;
  bool is_candidate = false;  ///< See `Change`.
};

/// Into both sides of a comparison and its result. The rows of one region lie together in each.
struct RowCursors {
  MapCursor<decltype(Expectation::rows)> recorded;
  MapCursor<RunSummary> now;
  MapCursor<decltype(RowDifferences::failing)> failing;
};

/// "solve" for "cg.cpp: app::solve". How much of a name the debug information has depends on the compiler and its
/// flags.
std::string short_name(const std::string& function);

/// Finds the lines behind the failing calls that are directly in one region. A function's recorded calls are aligned
/// with those that it makes now, as `diff` aligns lines, and what has no partner is new or gone.
std::vector<PlacedChange> find_changed_calls(const std::vector<std::string>& path, const Table& table, RowCursors& rows,
                                             const StepCounts& steps, LineFinder& finder);

}  // namespace kbudget::detail
