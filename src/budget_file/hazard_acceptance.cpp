#include "budget_file/hazard_acceptance.hpp"

#include <algorithm>

#include "kbudget/error.hpp"

namespace kbudget::detail {
namespace {

// The rows of the table that are accepted by their View alone. The record's rows that the run exceeds go to `exceeded`.
std::set<RowIndex> rows_accepted_by_view(const Table& table, const Expectation& old, const SummaryOptions& options,
                                         std::map<RowKey, RecordedRow>& exceeded) {
  std::set<RowIndex> accepted;
  const std::set<RowKey> views = old.views_with_any_hazard();
  if (views.empty()) return accepted;
  try {
    LineFinder finder;
    const RowDifferences differences = find_differences(table, old, {options, CompareOptions::Fails::if_worse}, finder);
    for (const RowKey& view : views) {
      const auto now = differences.summary.find(view);
      if (differences.failing.count(view) != 0) {
        exceeded.emplace(view, *old.rows.at(view));
      } else if (now != differences.summary.end()) {
        accepted.insert(now->second.members.begin(), now->second.members.end());
      }
    }
  } catch (const Error&) {
    // The run has other steps than the record, so nothing tells whether it stays within.
    for (const RowKey& view : views) exceeded.emplace(view, *old.rows.at(view));
  }
  return accepted;
}

}  // namespace

HazardsToRecord hazards_to_record(const Table& table, const RunSummary& summary, const Expectation& old,
                                  const SummaryOptions& options, NewHazards new_hazards) {
  HazardsToRecord found;
  const bool accepts_all = new_hazards == NewHazards::accept;
  const std::set<RowIndex> by_view =
      accepts_all ? std::set<RowIndex>() : rows_accepted_by_view(table, old, options, found.rows);
  for (const auto& [key, row] : summary) {
    if (key.item != Item::hazard) continue;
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
