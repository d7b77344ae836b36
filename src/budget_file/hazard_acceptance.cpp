#include "budget_file/hazard_acceptance.hpp"

#include <algorithm>

#include "kbudget/error.hpp"

namespace kbudget::detail {
namespace {

// Without its function, any other hazard on that View could take its place.
bool has_lines(const SummedRow& hazard) {
  return std::none_of(hazard.hazard_places.begin(), hazard.hazard_places.end(),
                      [](const HazardPlace& it) { return it.line.file.empty(); });
}

// The rows of the table that are accepted by their View alone, and can be told apart from now on. The record's rows for
// the others go to `kept`.
std::set<RowIndex> rows_accepted_by_view(const Table& table, const Expectation& old, const SummaryOptions& options,
                                         std::map<RowKey, RecordedRow>& kept) {
  std::set<RowIndex> accepted;
  const std::set<RowKey> views = old.rows_of(Item::any_hazard);
  if (views.empty()) return accepted;
  try {
    LineFinder finder;
    const RowDifferences differences = find_differences(table, old, {options, CompareOptions::Fails::if_worse}, finder);
    for (const RowKey& view : views) {
      const auto now = differences.summary.find(view);
      if (now == differences.summary.end()) continue;
      if (differences.failing.count(view) == 0 && has_lines(now->second)) {
        accepted.insert(now->second.members.begin(), now->second.members.end());
      } else {
        kept.emplace(view, *old.rows.at(view));
      }
    }
  } catch (const Error&) {
    // The run has other steps than the record, so nothing tells whether it stays within.
    for (const RowKey& view : views) kept.emplace(view, *old.rows.at(view));
  }
  return accepted;
}

}  // namespace

HazardsToRecord hazards_to_record(const Table& table, const Expectation& old, SummaryOptions options,
                                  NewHazards new_hazards) {
  HazardsToRecord found;
  const bool accepts_all = new_hazards == NewHazards::accept;
  const std::set<RowIndex> by_view =
      accepts_all ? std::set<RowIndex>() : rows_accepted_by_view(table, old, options, found.rows);
  options.recorded_hazards = old.rows_of(Item::hazard);
  for (const auto& [key, row] : summarize(table, "", options)) {
    if (key.item != Item::hazard) continue;
    if (accepts_all && !has_lines(row)) {
      throw Error("the function of the " + key.text() +
                  " is unknown, so it cannot be told from other hazards; that takes a program "
                  "with debug information that is unchanged since the run, and a kbudget built with libbacktrace");
    }
    const auto recorded = old.rows.find(key);
    const bool is_known = recorded != old.rows.end() && row.amount.places <= recorded->second->amount.places;
    const bool is_covered = std::all_of(row.members.begin(), row.members.end(),
                                        [&](RowIndex member) { return by_view.count(member) != 0; });
    if (!is_known) found.unlike_record.insert(key);
    if (!is_known && (accepts_all || is_covered)) found.added.insert(key);
    if (is_known || accepts_all || is_covered) {
      found.rows[key] = {row.amount, {}};
    } else if (recorded != old.rows.end()) {
      found.rows[key] = *recorded->second;
    }
  }
  return found;
}

}  // namespace kbudget::detail
