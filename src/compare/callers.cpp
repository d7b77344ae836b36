#include "compare/callers.hpp"

#include <algorithm>
#include <map>
#include <set>

#include "stacks/source_lines.hpp"

namespace kbudget::detail {

void add_callers(std::vector<Change>& changes, const Table& table, const RunSummary& summary, LineFinder& finder) {
  std::map<std::uint64_t, std::string> caller_by_stack;
  std::map<std::string, std::set<std::string>> callers_by_place;
  for (const Row& row : table.rows()) {
    for (const Site& site : row.totals.sites) {
      const auto [entry, is_new] = caller_by_stack.try_emplace(site.stack->key);
      if (is_new) callers_by_place[finder.line_of(*site.stack).place].insert(entry->second = caller_of(*site.stack));
    }
  }
  for (Change& change : changes) {
    const ChangedRow& first = change.rows.front();
    if (first.by <= 0 || change.line.place.empty() || callers_by_place[change.line.place].size() < 2 ||
        summary.count(first.row) == 0)
      continue;
    std::map<std::string, std::int64_t> hits;
    for (const RowIndex member : summary.at(first.row).members) {
      for (const Site& site : table.rows()[member].totals.sites) {
        if (finder.line_of(*site.stack).place == change.line.place) hits[caller_by_stack[site.stack->key]] += site.hits;
      }
    }
    const bool some_fit = std::any_of(hits.begin(), hits.end(), [&](const auto& it) { return it.second == first.by; });
    for (const auto& [caller, count] : hits) {
      if (!caller.empty() && (!some_fit || count == first.by)) change.callers.push_back(caller);
    }
  }
}

}  // namespace kbudget::detail
