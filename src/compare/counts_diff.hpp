#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "check/check_result.hpp"
#include "check/counts_source.hpp"
#include "compare/expectation.hpp"
#include "query/selection.hpp"

namespace kbudget::detail {

/// Of two runs of a program, or of one test of a suite.
struct CountsDiff {
  std::int64_t ranks_before = 0;
  std::int64_t ranks_after = 0;
  std::vector<Change> changes{};  ///< On the ranks that both runs have.
  std::vector<Note> notes{};
  std::vector<std::string> other_differences{};  ///< Than in counts, such as "ranks: 2 -> 4". Printable.
  std::string fault{};                           ///< Why the runs cannot be compared, or "".
  std::string test{};                            ///< Empty outside a suite, and for the suite as a whole.

  [[nodiscard]] bool is_empty() const { return changes.empty() && other_differences.empty() && fault.empty(); }
  /// In both runs.
  [[nodiscard]] bool is_skipped() const { return !notes.empty() && notes[0].topic == Note::Topic::skipped; }
};

/// One, or one for each test of a suite.
using CountsDiffs = std::vector<CountsDiff>;

bool are_same(const CountsDiffs& diffs);
bool are_conclusive(const CountsDiffs& diffs);

/// Throws `Error` unless `select` is about single events.
void require_comparable(const Query& select);
/// Throws what `Selection` does.
void add_to_selection(const CountsSource& run, Selection& selection);

/// For the selected events, with no slack.
CompareOptions diff_options(const std::optional<Query>& select);
/// Compares two runs whose ranks are all local, as a check compares a run with its record. Throws `Unanswerable`.
CountsDiff compare_with_options(const CountsSource& before, const CountsSource& after, const CompareOptions& options);
/// The same with `diff_options`. Throws what `Selection` does.
CountsDiff compare_counts(const CountsSource& before, const CountsSource& after, const std::optional<Query>& select);

}  // namespace kbudget::detail
