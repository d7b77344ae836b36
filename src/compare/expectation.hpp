#pragma once

#include <cstdint>
#include <map>
#include <set>
#include <string>

#include "compare/line_finder.hpp"
#include "compare/step_counts.hpp"

namespace kbudget::detail {

/// What a record asks of one rank. A row that it lacks must not happen.
struct Expectation {
  std::map<RowKey, const RecordedRow*> rows;
  std::set<RowKey> unchecked_rows{};
  unsigned unchecked_dependences = 0;  ///< Rows that depend on any of these are not checked either.
  unsigned needs_observed = 0;         ///< See `observed_in`.

  [[nodiscard]] std::set<RowKey> rows_of(Item item) const;
};

struct CompareOptions {
  enum class Fails : std::uint8_t {
    if_above_totals,  ///< For one of several runs whose sum is recorded.
    if_worse,
    if_counts_differ,  ///< But items that are ceilings only if they are worse.
    if_anything_differs,
  };

  SummaryOptions summary;
  Fails fails = Fails::if_counts_differ;
  std::int64_t slack_percent = 0;  ///< For sizes.
};

/// How one rank's rows differ from what is expected.
struct RowDifferences {
  struct Row {
    Difference difference;
    std::int64_t before;  ///< For the same number of steps as `after`.
    std::int64_t after;
  };

  RunSummary summary;
  StepCounts steps{};
  std::map<RowKey, Row> failing{};
  std::int64_t compared = 0;
  bool has_improved = false;  ///< In a way that does not fail.
  bool has_waste_by_chance = false;
};

/// Throws `Error` if the table cannot be compared.
RowDifferences find_differences(const Table& table, const Expectation& expected, const CompareOptions& options,
                                LineFinder& finder);

}  // namespace kbudget::detail
