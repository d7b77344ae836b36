#include "compare/counts_diff.hpp"

#include <algorithm>

#include "compare/record_comparison.hpp"
#include "query/selection.hpp"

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

void require_answerable(const Query& select, const CountsSource& before, const CountsSource& after) {
  Selection selection(select);
  for (const CountsSource* run : {&before, &after}) {
    run->for_each_local([&](std::int64_t rank, const Table& table) {
      Matcher matcher(table);
      selection.add(rank, matcher);
    });
  }
  selection.require_known_names();
}

}  // namespace

void require_comparable(const Query& select) {
  if (select.is_about_single_events()) return;
  throw Error("cannot compare " + select.text() + ": select events, without .per(), peak_bytes() or mpi::");
}

CountsDiff compare_counts(const CountsSource& before, const CountsSource& after, const std::optional<Query>& select) {
  if (select) require_answerable(*select, before, after);
  const CompareOptions options{{{}, select, true}, CompareOptions::Fails::if_anything_differs};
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
  return {before.size(), after.size(), std::move(record.changes), std::move(result.notes)};
}

}  // namespace kbudget::detail
