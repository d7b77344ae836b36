#include "check/miss_explainer.hpp"

#include <algorithm>
#include <iterator>
#include <map>
#include <utility>

#include "query/row_selector.hpp"
#include "stacks/source_lines.hpp"

namespace kbudget::detail {
namespace {

// Rows that read the same in a message.
struct MergedRow {
  RowIndex region = top_level;
  ExplainedRow row;
  Totals totals;
};

std::vector<MergedRow> entries_of(const Table& table, const Query& query, const std::vector<Cell>& cells) {
  const bool about_order = query.has(FilterKind::needless) || query.has(FilterKind::unfenced);
  std::map<std::tuple<RowIndex, Action, SharedValue<Action>>, MergedRow> merged;
  for (const Cell& cell : cells) {
    const auto& [event, totals] = table.rows()[cell.row];
    const SharedValue<Action> cause = about_order || !event.misplaced ? event.cause : SharedValue<Action>();
    MergedRow& entry = merged[{event.region, event.action(), cause}];
    entry.region = event.region;
    entry.row.action = event.action();
    entry.row.cause = cause;
    entry.row.misplaced = event.misplaced && cause;
    entry.row.value += cell.value;
    entry.totals.add(totals);
  }
  std::vector<MergedRow> entries;
  for (auto& [key, entry] : merged) {
    if (entry.row.value != 0) entries.push_back(std::move(entry));
  }
  std::stable_sort(entries.begin(), entries.end(),
                   [](const MergedRow& a, const MergedRow& b) { return a.row.value > b.row.value; });
  return entries;
}

// Visits that counted the same.
struct Visited {
  VisitSet set;
  std::int64_t times = 0;
  const VisitGroup* example = nullptr;
};

}  // namespace

MissExplainer::MissExplainer(const Table& table, std::int64_t rank, const std::vector<Rule>& rules,
                             std::size_t most_rows)
    : matcher_(table), has_row_rule_(table.rows().size()), most_rows_(most_rows) {
  for (const Rule& rule : rules) {
    if (rule.origin.empty() || !rule.query.has(FilterKind::at) || !rule.applies_to(rank)) continue;
    const std::vector<Cell> cells = matcher_.cells(rule.query);
    for (const Cell& cell : cells) has_row_rule_[cell.row] = true;
    has_row_rules_ = true;
    misses_row_rule_ |= !rule.allows({sum_of(cells), sum_of(cells)});
  }
}

Explanation MissExplainer::explain(const Rule& rule) {
  if (rule.query.has(FilterKind::per)) return explain_visits(rule);
  const std::vector<Cell> cells = matcher_.cells(rule.query);
  if (rule.origin.empty()) return {{list(rule.query, cells, matcher_.table().run.is_difference)}};
  if (!rule.query.has(FilterKind::at)) return explain_total(rule, cells);
  // What is gone may have come back under another name or in another region, and left the totals as they were.
  Explanation explanation{{list(rule.query, cells, false)}};
  if (sum_of(cells) < rule.limit) {
    explanation.lists.push_back(list_new(rule.query, unrecorded(matcher_.cells({rule.query.subject}))));
  }
  return explanation;
}

// Where a file has recorded the rows, a total is explained by the rows that it lacks; the others have their own rules,
// which also account for the events that they imply.
Explanation MissExplainer::explain_total(const Rule& rule, const std::vector<Cell>& cells) {
  const std::vector<Cell> added = unrecorded(cells);
  if (!added.empty()) return {{list_new(rule.query, added)}};
  return misses_row_rule_ ? Explanation() : Explanation{{list(rule.query, cells, false)}};
}

std::vector<Cell> MissExplainer::unrecorded(const std::vector<Cell>& cells) {
  std::vector<Cell> found;
  std::copy_if(cells.begin(), cells.end(), std::back_inserter(found), [&](const Cell& cell) {
    return has_row_rules_ && is_recorded(matcher_.table().event(cell.row)) && !has_row_rule_[cell.row];
  });
  return found;
}

// Each new row is listed once, under the first rule that it explains.
RowList MissExplainer::list_new(const Query& query, const std::vector<Cell>& cells) {
  std::vector<Cell> unlisted;
  std::copy_if(cells.begin(), cells.end(), std::back_inserter(unlisted),
               [&](const Cell& cell) { return listed_as_new_.insert(cell.row).second; });
  RowList rows = list(query, unlisted, true);
  rows.are_unrecorded = true;
  return rows;
}

Explanation MissExplainer::explain_visits(const Rule& rule) {
  constexpr std::size_t most_values = 2;
  constexpr std::size_t most_ranges = 1000;
  const Query& query = rule.query;
  std::map<std::int64_t, Visited> by_value;
  for (const auto& [group, count] : count_visits(query, matcher_)) {
    Visited& visited = by_value[count];
    if (visited.set.listed.ranges().size() < most_ranges)
      visited.set.listed.add(group->listed.without({1, skipped_visits(query)}));
    visited.set.all_listed &= group->listed.size() == group->times && visited.set.listed.ranges().size() < most_ranges;
    visited.times += group->times;
    if (visited.example == nullptr || group->times > visited.example->times) visited.example = group;
  }
  const auto is_fine = [&](std::int64_t value) {
    return query.reduction == Reduction::none && rule.allows({value, value});
  };
  const Visited* usual = nullptr;
  for (const auto& [value, visited] : by_value) {
    if (is_fine(value) && (usual == nullptr || visited.times > usual->times)) usual = &visited;
  }
  const std::int64_t visits = matcher_.table().visits.at(query.find(FilterKind::per)->texts[0]).count;
  Explanation explanation;
  for (auto it = by_value.rbegin(); it != by_value.rend(); ++it) {
    if (is_fine(it->first)) continue;
    explanation.has_other_visits = explanation.lists.size() == most_values;
    if (explanation.has_other_visits) break;
    std::vector<Cell> cells = cells_of(*it->second.example);
    if (usual != nullptr) {
      for (const Cell& cell : cells_of(*usual->example)) cells.push_back({cell.row, -cell.value});
    }
    it->second.set.of = visits;
    it->second.set.counted = it->first;
    explanation.lists.push_back(list(query, matcher_.cells(query, cells), usual != nullptr));
    explanation.lists.back().visits = SharedValue(it->second.set);
  }
  return explanation;
}

RowList MissExplainer::list(const Query& query, const std::vector<Cell>& cells, bool as_changes) {
  const Table& table = matcher_.table();
  std::vector<MergedRow> entries = entries_of(table, query, cells);
  RowList listed;
  listed.are_changes = as_changes;
  listed.of_difference = table.run.is_difference;
  for (MergedRow& entry : entries) {
    if (listed.rows.size() == most_rows_) break;
    entry.row.path = table.path(entry.region);
    entry.row.events = entry.totals.count;
    entry.row.bytes = entry.totals.bytes;
    entry.row.lines = blame(entry.totals.sites, hints_);
    if (entry.row.action.hazard) entry.row.line_pairs = blame_pairs(entry.totals.sites, hints_);
    listed.rows.push_back(std::move(entry.row));
  }
  listed.unlisted = static_cast<std::int64_t>(entries.size() - listed.rows.size());
  return listed;
}

}  // namespace kbudget::detail
