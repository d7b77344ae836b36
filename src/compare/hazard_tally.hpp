#pragma once

#include <cstdint>
#include <set>
#include <utility>

#include "check/check_result.hpp"
#include "check/counts_source.hpp"
#include "compare/expectation.hpp"

namespace kbudget::detail {

/// Sets the hazards of all ranks beside those that their record accepts.
class HazardTally {
 public:
  void add(const Table& table, const Expectation& expected, const RowDifferences& differences,
           const CompareOptions& options);
  /// Counts the hazards in `record`, and notes those that are gone or that are accepted by their View alone.
  /// Collective.
  void finish(const CountsSource& ranks, RecordResult& record, std::vector<Note>& notes);

 private:
  using WithPlaces = std::set<std::pair<RowKey, std::int64_t>>;

  WithPlaces recorded_;  ///< Where the run would have shown them.
  WithPlaces seen_;
  std::set<RowKey> failing_;
};

}  // namespace kbudget::detail
