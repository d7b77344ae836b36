#include "compare/counts_diff.hpp"

#include <algorithm>

#include "compare/record_comparison.hpp"

namespace kbudget::detail {
namespace {

class FirstRanks final : public CountsSource {
 public:
  FirstRanks(const CountsSource& all, std::int64_t size) : all_(all), size_(size) {}

  [[nodiscard]] std::int64_t size() const override { return size_; }
  [[nodiscard]] NumberSet local() const override { return {0, size_ - 1}; }
  [[nodiscard]] Counts counts(std::int64_t rank) const override { return all_.counts(rank); }

 private:
  const CountsSource& all_;
  std::int64_t size_;
};

// Equal counts say nothing of hazards that a run could not see.
void compare_tracking(const RunInfo& before, const RunInfo& after, CountsDiff& diff) {
  const bool is_tracked = after.memory_tracking == MemoryTracking::on;
  if (is_tracked != (before.memory_tracking == MemoryTracking::on)) {
    diff.other_differences.push_back(std::string("only the ") + (is_tracked ? "second" : "first") +
                                     " run could see all hazards");
  } else if (!is_tracked && after.memory_tracking != MemoryTracking::no_simulated_gpu) {
    diff.notes.push_back(
        {Note::Topic::untracked_hazards, {problem_with_tracking({SelectorKind::hazards}, after.memory_tracking)}});
  }
}

}  // namespace

bool are_same(const CountsDiffs& diffs) {
  return std::all_of(diffs.begin(), diffs.end(), [](const CountsDiff& it) { return it.is_empty(); });
}

bool are_conclusive(const CountsDiffs& diffs) {
  return std::all_of(diffs.begin(), diffs.end(), [](const CountsDiff& it) { return it.fault.empty(); });
}

void add_to_selection(const CountsSource& run, Selection& selection) {
  run.for_each_local([&](std::int64_t rank, const Table& table) {
    Matcher matcher(table);
    selection.add(rank, matcher);
  });
}

void require_comparable(const Query& select) {
  if (select.is_about_single_events()) return;
  throw Error("cannot compare " + select.text() + ": select events, without .per(), peak_bytes() or mpi::");
}

CompareOptions diff_options(const std::optional<Query>& select) {
  return {{{}, select, true, true}, CompareOptions::Fails::if_anything_differs};
}

CountsDiff compare_with_options(const CountsSource& before, const CountsSource& after, const CompareOptions& options) {
  LineFinder finder;
  std::map<RowKey, RecordedRow> rows;
  Expectation expectation;
  std::optional<std::int64_t> expected_rank;
  const auto expect_as_before = [&](std::int64_t rank) -> const Expectation& {
    if (rank == expected_rank) return expectation;
    const Counts counts = before.counts(rank);
    expected_rank.reset();
    rows.clear();
    expectation = {};
    for (const auto& [key, row] : summarize(counts.table(), "", options.summary)) {
      const auto recorded = rows.emplace_hint(rows.end(), key, finder.recorded(counts.table(), key, row));
      expectation.rows.emplace_hint(expectation.rows.end(), key, &recorded->second);
    }
    expected_rank = rank;
    return expectation;
  };
  CheckResult result;
  RecordResult& record = RecordComparison(expect_as_before, options)
                             .compare(FirstRanks(after, std::min(before.size(), after.size())), result);
  if (!record.problems.empty()) throw Unanswerable(record.problems.begin()->first);
  CountsDiff diff{before.size(), after.size(), std::move(record.changes), std::move(result.notes)};
  if (before.size() != after.size())
    diff.other_differences = {"ranks: " + std::to_string(before.size()) + " -> " + std::to_string(after.size())};
  if (!options.summary.only) compare_tracking(before.counts(0).table().run, after.counts(0).table().run, diff);
  return diff;
}

CountsDiff compare_counts(const CountsSource& before, const CountsSource& after, const std::optional<Query>& select) {
  if (select) {
    Selection selection(*select);
    add_to_selection(before, selection);
    add_to_selection(after, selection);
    selection.require_known_names();
  }
  return compare_with_options(before, after, diff_options(select));
}

}  // namespace kbudget::detail
