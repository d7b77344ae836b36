#include "compare/record_comparison.hpp"

#include <algorithm>
#include <map>
#include <set>
#include <utility>

#include "compare/causes.hpp"
#include "kbudget/error.hpp"
#include "util/hash.hpp"

namespace kbudget::detail {
namespace {

using FailingRanks = RecordComparison::FailingRanks;

void add_failures(FailingRanks& failing, const NumberSet& ranks, const RowDifferences& differences) {
  std::uint64_t rows = 0;
  std::uint64_t numbers = 0;
  for (const auto& [key, row] : differences.failing) {
    rows = mix_hash(rows, hash_text(Packer()(key).bytes));
    numbers = mix_hash(numbers, static_cast<std::uint64_t>(row.after - row.before));
  }
  failing[rows][numbers].add(ranks);
}

// The ranks that one of them explains, with whether their numbers differ. Each way of failing gets a rank before any
// gets a second.
std::vector<std::pair<NumberSet, bool>> groups_to_explain(const FailingRanks& failing) {
  constexpr std::size_t most_groups = 32;
  std::vector<std::pair<NumberSet, bool>> groups;
  const std::size_t most_of_each = std::max<std::size_t>(most_groups / std::max<std::size_t>(failing.size(), 1), 1);
  for (const auto& [rows, by_numbers] : failing) {
    std::size_t taken = 0;
    for (const auto& [numbers, ranks] : by_numbers) {
      if (++taken <= most_of_each) {
        groups.emplace_back(ranks, false);
      } else {
        groups.back().first.add(ranks);
        groups.back().second = true;
      }
    }
  }
  std::sort(groups.begin(), groups.end());
  return groups;
}

bool has_same_numbers(const Change& a, const Change& b) {
  const auto same = [](const ChangedRow& x, const ChangedRow& y) { return x.row == y.row && x.by == y.by; };
  return std::equal(a.rows.begin(), a.rows.end(), b.rows.begin(), b.rows.end(), same);
}

// Lines of which any may be the cause make one entry.
std::vector<Change> with_candidates_joined(std::vector<Change> changes) {
  std::vector<Change> joined;
  std::map<std::tuple<RowKey, std::int64_t, Change::Trend, NumberSet>, std::size_t> firsts;
  for (Change& change : changes) {
    const auto key = [&] { return std::tuple(change.rows[0].row, change.rows[0].by, change.trend, change.ranks); };
    const std::size_t first =
        change.is_candidate ? firsts.try_emplace(key(), joined.size()).first->second : joined.size();
    if (first == joined.size()) {
      joined.push_back(std::move(change));
      continue;
    }
    joined[first].other_lines.push_back(change.line);
    joined[first].details.insert(joined[first].details.end(), change.details.begin(), change.details.end());
    if (change.rows.size() > joined[first].rows.size()) joined[first].rows = std::move(change.rows);
  }
  return joined;
}

std::vector<Change> merged_by_place(std::map<std::int64_t, std::vector<Change>> by_rank) {
  std::vector<Change> changes;
  std::map<std::tuple<std::string, std::string, bool>, std::size_t> places;
  for (auto& [rank, of_rank] : by_rank) {
    for (Change& change : of_rank) {
      const bool is_better = change.trend == Change::Trend::better;
      const auto [place, is_first] =
          places.try_emplace({change.line.function, change.line.place, is_better}, changes.size());
      if (is_first) {
        changes.push_back(std::move(change));
        continue;
      }
      Change& first = changes[place->second];
      first.differs_by_rank |= change.differs_by_rank || !has_same_numbers(first, change);
      first.ranks.add(change.ranks);
    }
  }
  const auto order = [](const Change& it) {
    return std::tuple(it.trend, it.is_candidate, it.line.place.empty(), it.line.file, it.line.line);
  };
  std::stable_sort(changes.begin(), changes.end(),
                   [&](const Change& a, const Change& b) { return order(a) < order(b); });
  return with_candidates_joined(std::move(changes));
}

}  // namespace

void RecordComparison::add(const NumberSet& alike, const Table& table) try {
  table.run.require_trust();
  std::map<const Expectation*, NumberSet> by_expectation;
  for (const auto& [first, last] : alike.ranges()) {
    for (std::int64_t rank = first; rank <= last; ++rank) by_expectation[&expected_(rank)].add(rank);
  }
  for (const auto& [expectation, ranks] : by_expectation) {
    RowDifferences differences = find_differences(table, *expectation, options_, finder_);
    most_compared_ = std::max(most_compared_, differences.compared);
    has_improved_ |= differences.has_improved;
    waste_by_chance_.insert(differences.has_waste_by_chance);
    hazards_.add(table, *expectation, differences, options_);
    if (differences.failing.empty()) continue;
    add_failures(failing_, ranks, differences);
    if (!first_failure_) first_failure_.emplace(ranks.front(), std::move(differences));
  }
} catch (const Error& error) {
  problems_[error.what()].add(alike);
}

RecordResult& RecordComparison::compare(const CountsSource& ranks, CheckResult& result) {
  ranks.for_each_alike([&](const NumberSet& alike, const Table& table) { add(alike, table); });
  return finish(ranks, result);
}

RecordResult& RecordComparison::finish(const CountsSource& ranks, CheckResult& result) {
  std::set<std::int64_t> compared = {most_compared_};
  std::set<bool> improvements = {has_improved_};
  ranks.merge(failing_, compared, improvements, problems_, waste_by_chance_);
  if (waste_by_chance_.count(true) != 0) result.notes.push_back({Note::Topic::waste_by_chance});
  RecordResult& record = result.records.emplace_back();
  record.problems = problems_;
  record.rows = *compared.rbegin();
  record.has_improved = improvements.count(true) != 0;
  if (options_.fails != CompareOptions::Fails::if_anything_differs) hazards_.finish(ranks, record, result.notes);
  if (!failing_.empty()) record.status = RecordResult::Status::changed;
  if (!record.problems.empty()) record.status = RecordResult::Status::unanswerable;
  if (failing_.empty()) return record;

  std::map<std::int64_t, std::vector<Change>> by_rank;
  for (const auto& [group, numbers_differ] : groups_to_explain(failing_)) {
    const std::int64_t rank = group.front();
    if (!ranks.local().contains(rank)) continue;
    const Counts counts = ranks.counts(rank);
    const Expectation& expectation = expected_(rank);
    const bool is_known = first_failure_ && first_failure_->first == rank;
    const RowDifferences differences =
        is_known ? std::move(first_failure_->second) : find_differences(counts.table(), expectation, options_, finder_);
    for (Change& change : by_rank[rank] = find_causes(counts.table(), expectation, differences, finder_)) {
      change.ranks = group;
      change.differs_by_rank = numbers_differ;
    }
  }
  std::set<std::string> hints = finder_.hints();
  ranks.merge(by_rank, hints);
  record.changes = merged_by_place(std::move(by_rank));
  for (const std::string& hint : hints) result.notes.push_back({Note::Topic::missing_lines, {hint}});
  return record;
}

}  // namespace kbudget::detail
