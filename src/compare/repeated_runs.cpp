#include "compare/repeated_runs.hpp"

#include <algorithm>

#include "compare/counts_diff.hpp"
#include "compare/event_items.hpp"
#include "model/kokkos_names.hpp"

namespace kbudget::detail {

SummedRuns without_repeats(const SuiteTest& test, const std::vector<CountedRun>& runs, const CompareOptions& options) {
  const auto are_like_first = [&](const auto& all) {
    return std::all_of(all.begin() + 1, all.end(), [&](const auto& it) {
      return compare_with_options(all[0].counts, it.counts, options).is_empty();
    });
  };
  if (test.may_repeat() && are_like_first(runs)) return {runs[0].counts, 1};
  const std::vector<SummedRuns> rounds = rounds_of(runs);
  const auto is_as_long = [&](const SummedRuns& it) { return it.times == rounds[0].times; };
  return std::all_of(rounds.begin(), rounds.end(), is_as_long) && are_like_first(rounds) ? rounds[0]
                                                                                         : sum_of_runs(runs);
}

SummedRuns without_repeats(const SuiteTest& test) {
  return without_repeats(test, test.runs(), diff_options(std::nullopt));
}

bool is_worth_a_result(const SuiteTest& test, const CountsSource& run) {
  if (test.extent != Extent::around_cases) return true;
  bool found = false;
  run.for_each_local([&](std::int64_t, const Table& table) {
    table.run.require_trust();
    found |= std::any_of(table.rows().begin(), table.rows().end(),
                         [](const Row& row) { return !is_implied(row.event) && !items_of(row.event).empty(); });
  });
  return found;
}

}  // namespace kbudget::detail
