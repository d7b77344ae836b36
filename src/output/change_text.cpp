#include "output/change_text.hpp"

#include <algorithm>

#include "model/table.hpp"
#include "output/explanation_text.hpp"
#include "util/columns.hpp"
#include "util/text.hpp"

namespace kbudget::detail {
namespace {

std::vector<std::string> columns_of(const ChangedRow& changed) {
  const RowKey& row = changed.row;
  const std::string region =
      row.traits().role == ItemRole::whole_run && row.path.empty() ? "" : describe_path(row.path);
  if (row.is_size) {
    return {(changed.by > 0 ? "+" : "") + format_bytes(changed.by), region,
            row.text() + (row.item == Item::peak ? "" : ", each"),
            format_bytes(changed.before) + " -> " + format_bytes(changed.after)};
  }
  return {format_change(changed.by), region, row.text() + (changed.by == 0 && !row.hazard ? ", in other steps" : ""),
          std::to_string(changed.before) + " -> " + std::to_string(changed.after)};
}

std::string describe_change(const Change& change, std::int64_t ranks) {
  constexpr std::size_t most_lines = 9;
  constexpr std::size_t widest = 200;
  Explanation details{{RowList()}};
  details.lists[0].rows = change.details;
  constexpr std::size_t most_details = 10;
  details.lists[0].rows.resize(std::min(change.details.size(), most_details));
  details.lists[0].unlisted = static_cast<std::int64_t>(change.details.size() - details.lists[0].rows.size());
  const std::string detail_lines = describe(details, Query{SelectorKind::allocations});
  const auto used = static_cast<std::size_t>(std::count(detail_lines.begin(), detail_lines.end(), '\n'));
  const std::size_t room = std::max<std::size_t>(most_lines - std::min(used, most_lines), 2);
  const std::size_t shown = change.rows.size() <= room ? change.rows.size() : room - 1;
  Columns columns("rllr");
  for (std::size_t i = 0; i < shown; ++i) columns.add(columns_of(change.rows[i]));
  if (shown < change.rows.size()) {
    columns.add_note("... and " + count_of(static_cast<std::int64_t>(change.rows.size() - shown), "more row"));
  }
  return describe_place(change, ranks) + "\n" + columns.text(2, widest) + detail_lines;
}

}  // namespace

std::string describe_place(const Change& change, std::int64_t ranks) {
  std::string out = change.line.text();
  if (out.empty()) out = printable(change.line.function);
  const RowKey& first = change.rows.front().row;
  if (out.empty()) out = first.traits().role == ItemRole::whole_run && !first.hazard ? "the run" : "an unknown line";
  for (const CallPlace& other : change.other_lines) out += " or " + other.text();
  out += ": " + std::string(trend_names[change.trend].name);
  if (!change.callers.empty()) out += ", called from " + join(change.callers, " or ");
  if (ranks > 1) out += ", on " + change.ranks.describe("rank");
  return change.differs_by_rank ? out + " (the numbers are rank " + std::to_string(change.ranks.front()) + "'s)" : out;
}

std::string describe(const std::vector<Change>& changes, std::int64_t ranks) {
  constexpr std::size_t most_changes = 30;
  std::string out;
  std::size_t shown = 0;
  for (; shown < changes.size() && (shown < most_changes || changes[shown].trend == Change::Trend::new_line); ++shown) {
    out += describe_change(changes[shown], ranks);
  }
  const auto unlisted = static_cast<std::int64_t>(changes.size() - shown);
  return unlisted == 0 ? out : out + "... and " + count_of(unlisted, "more change") + "\n";
}

}  // namespace kbudget::detail
