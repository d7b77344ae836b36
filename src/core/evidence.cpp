#include "core/evidence.hpp"

#include <algorithm>
#include <iterator>
#include <map>
#include <utility>

#include "core/columns.hpp"
#include "core/row_selector.hpp"
#include "core/source_lines.hpp"
#include "core/text.hpp"

namespace kbudget::detail {
namespace {

// Rows that read the same in a message.
struct Entry {
  RowIndex region = top_level;
  std::string description;
  std::int64_t value = 0;
  Totals totals;
};

std::vector<Entry> entries_of(const Table& table, const Query& query, const std::vector<Cell>& cells) {
  const bool about_order = query.has(Test::needless) || query.has(Test::unfenced);
  std::map<std::pair<RowIndex, std::string>, Entry> merged;
  for (const Cell& cell : cells) {
    const Row& row = table.rows()[cell.row];
    const std::string description =
        about_order || !row.event.misplaced ? describe_with_cause(row.event) : describe(row.event);
    Entry& entry = merged[{row.event.region, description}];
    entry.region = row.event.region;
    entry.description = description;
    entry.value += cell.value;
    entry.totals.add(row.totals);
  }
  std::vector<Entry> entries;
  for (auto& [key, entry] : merged) {
    if (entry.value != 0) entries.push_back(std::move(entry));
  }
  std::stable_sort(entries.begin(), entries.end(), [](const Entry& a, const Entry& b) { return a.value > b.value; });
  return entries;
}

// Visits that counted the same.
struct Visited {
  NumberSet listed;
  bool all_listed = true;
  std::int64_t times = 0;
  const VisitGroup* example = nullptr;

  [[nodiscard]] std::string describe(std::int64_t of) const {
    const std::string numbers =
        listed.empty() ? "later visits" : listed.describe("visit") + (all_listed ? "" : " and others");
    return numbers + " of " + std::to_string(of);
  }
};

}  // namespace

Evidence::Evidence(const Table& table, std::int64_t rank, const std::vector<Rule>& rules, std::size_t most_rows)
    : matcher_(table), most_rows_(most_rows) {
  for (const Rule& rule : rules) {
    if (!rule.origin.empty() && rule.query.has(Test::at) && rule.applies_to(rank)) row_rules_.push_back(&rule);
  }
}

std::string Evidence::explain(const Rule& rule) {
  if (rule.query.has(Test::per)) return explain_visits(rule);
  const std::vector<Cell> cells = matcher_.cells(rule.query);
  if (rule.origin.empty()) return list(rule.query, cells, matcher_.table().run.is_difference);
  if (!rule.query.has(Test::at)) return explain_total(rule, cells);
  // What is gone may have come back under another name or in another region, and left the totals as they were.
  const bool shrank = sum_of(cells) < rule.limit;
  return list(rule.query, cells, false) +
         (shrank ? list_new(rule.query, unrecorded(matcher_.cells({rule.query.subject}))) : "");
}

// Where a file has recorded the rows, a total is explained by the rows that it lacks; the others have their own rules,
// which also account for the events that they imply.
std::string Evidence::explain_total(const Rule& rule, const std::vector<Cell>& cells) {
  const std::vector<Cell> added = unrecorded(cells);
  if (!added.empty()) return list_new(rule.query, added);
  const bool explained_elsewhere = std::any_of(row_rules_.begin(), row_rules_.end(), [&](const Rule* other) {
    const std::int64_t value = sum_of(matcher_.cells(other->query));
    return !other->allows({value, value});
  });
  return explained_elsewhere ? "" : list(rule.query, cells, false);
}

std::vector<Cell> Evidence::unrecorded(const std::vector<Cell>& cells) {
  std::vector<Cell> found;
  std::copy_if(cells.begin(), cells.end(), std::back_inserter(found), [&](const Cell& cell) {
    const auto covers = [&](const Rule* rule) { return matcher_.selects(rule->query, cell.row); };
    return !row_rules_.empty() && is_recorded(matcher_.table().event(cell.row)) &&
           std::none_of(row_rules_.begin(), row_rules_.end(), covers);
  });
  return found;
}

// Each new row is listed once, under the first rule that it explains.
std::string Evidence::list_new(const Query& query, const std::vector<Cell>& cells) {
  std::vector<Cell> unlisted;
  std::copy_if(cells.begin(), cells.end(), std::back_inserter(unlisted),
               [&](const Cell& cell) { return listed_as_new_.insert(cell.row).second; });
  return list(query, unlisted, true, "new: ");
}

std::string Evidence::explain_visits(const Rule& rule) {
  constexpr std::size_t most_values = 2;
  const Query& query = rule.query;
  std::map<std::int64_t, Visited> by_value;
  for (const VisitGroup* group : visit_groups(query, matcher_.table())) {
    Visited& visited = by_value[sum_of(matcher_.cells(query, group->cells))];
    visited.listed.add(group->listed.without({1, skipped_visits(query)}));
    visited.all_listed &= group->listed.size() == group->times;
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
  const std::int64_t visits = matcher_.table().visits.at(query.find(Test::per)->texts[0]).count;
  std::string out;
  std::size_t shown = 0;
  for (auto it = by_value.rbegin(); it != by_value.rend(); ++it) {
    if (is_fine(it->first)) continue;
    if (++shown > most_values) return out + "  ... and visits with other counts\n";
    std::vector<Cell> cells = it->second.example->cells;
    if (usual != nullptr) {
      for (const Cell& cell : usual->example->cells) cells.push_back({cell.row, -cell.value});
    }
    out += "  " + it->second.describe(visits) + " counted " + std::to_string(it->first) +
           (usual != nullptr ? ", and unlike the others did:\n" : "\n") +
           list(query, matcher_.cells(query, cells), usual != nullptr);
  }
  return out;
}

std::string Evidence::list(const Query& query, const std::vector<Cell>& cells, bool as_changes,
                           const std::string& tag) {
  constexpr std::size_t widest = 200;
  constexpr std::size_t most_lines = 4;
  const Table& table = matcher_.table();
  const std::vector<Entry> entries = entries_of(table, query, cells);
  const bool shows_size = query.measure() == Measure::count && !query.has(Test::per);
  Columns columns("rllrl");
  for (std::size_t i = 0; i < std::min(entries.size(), most_rows_); ++i) {
    const Entry& entry = entries[i];
    const std::vector<SourceLine> lines = blame(entry.totals.sites, hints_);
    std::int64_t traced = 0;
    for (const SourceLine& line : lines) traced += line.hits;
    const bool partial = traced < entry.totals.count && !table.run.is_difference;
    const std::string sample =
        partial ? " (partial: " + std::to_string(traced) + " of " + std::to_string(entry.totals.count) + " traced)"
                : "";
    std::string place = lines.size() == 1 ? lines[0].text() : count_of(static_cast<std::int64_t>(lines.size()), "line");
    columns.add({as_changes ? format_change(entry.value) : std::to_string(entry.value),
                 table.describe_path(entry.region), tag + entry.description,
                 shows_size && entry.totals.bytes != 0 ? format_bytes(entry.totals.bytes) : "",
                 lines.empty() ? "" : place + sample});
    for (std::size_t j = 0; lines.size() > 1 && j < std::min(lines.size(), most_lines); ++j) {
      columns.add_note((partial ? "    at least " : "    ") + std::to_string(lines[j].hits) + " at " + lines[j].text());
    }
  }
  if (entries.size() > most_rows_) {
    columns.add_note("... and " + count_of(static_cast<std::int64_t>(entries.size() - most_rows_), "more row"));
  }
  return columns.text(2, widest);
}

}  // namespace kbudget::detail
