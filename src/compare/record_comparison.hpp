#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <optional>
#include <set>
#include <utility>

#include "check/check_result.hpp"
#include "check/counts_source.hpp"
#include "compare/expectation.hpp"
#include "compare/hazard_tally.hpp"

namespace kbudget::detail {

/// What is expected of a rank. It must stay valid for as long as ranks that counted alike are compared.
using Expectations = std::function<const Expectation&(std::int64_t rank)>;

/// Compares ranks with a record. Stacks are looked up only if the counts alone do not pass.
class RecordComparison {
 public:
  RecordComparison(Expectations expected, CompareOptions options)
      : expected_(std::move(expected)), options_(std::move(options)) {}

  /// For all local ranks.
  void add(const NumberSet& alike, const Table& table);
  /// Adds the outcome to `result`, with notes on hazards and on why lines are missing. Collective.
  RecordResult& finish(const CountsSource& ranks, CheckResult& result);
  /// Both.
  RecordResult& compare(const CountsSource& ranks, CheckResult& result);

  /// The ranks on which the same rows fail: by a hash of those rows, and then of their numbers.
  using FailingRanks = std::map<std::uint64_t, std::map<std::uint64_t, NumberSet>>;

 private:
  Expectations expected_;
  CompareOptions options_;
  LineFinder finder_;
  FailingRanks failing_;
  HazardTally hazards_;
  RanksByReason problems_;
  std::int64_t most_compared_ = 0;
  bool has_improved_ = false;
  std::set<bool> waste_by_chance_;
  std::optional<std::pair<std::int64_t, RowDifferences>> first_failure_;  ///< Spares its rank a second comparison.
};

}  // namespace kbudget::detail
