#include "report/census.hpp"

#include <set>

#include "core/reading.hpp"
#include "core/row_selector.hpp"
#include "report/selector_parser.hpp"

namespace kbudget::detail {

void add_rows(Census& census, std::int64_t rank, const Table& table, Measure measure,
              const std::function<bool(RowIndex)>& wanted) {
  std::map<std::string, std::int64_t> values;
  for (RowIndex row = 0; row < table.rows().size(); ++row) {
    const std::int64_t value = table.rows()[row].totals[measure];
    if (value == 0 || !wanted(row)) continue;
    if (const std::optional<Query> query = selector_of_row(table, row)) {
      values[(measure == Measure::bytes ? query->with({Test::bytes}) : *query).text()] += value;
    }
  }
  for (const auto& [text, value] : values) {
    if (value != 0) census[text][value].add(rank);
  }
}

std::vector<Query> recorded_totals() {
  std::vector<Query> totals;
  // Kokkos allocates scratch memory once for each thread, so its count depends on the machine.
  for (const char* text :
       {"copies()", "copies().cross_space()", "fills()", "fences()", "fences().user()", "kernels()", "kernels().user()",
        R"(allocations().except(allocations().implied().matching("[Ss]cratch")))", "regions()", "marks()",
        "mpi_calls()"}) {
    totals.push_back(parse_query(text, "totals"));
  }
  return totals;
}

Census census_to_record(const Ranks& ranks) {
  const std::vector<Query> totals = recorded_totals();
  Census census;
  std::set<std::string> unanswered;
  ranks.for_each_local([&](std::int64_t rank, const Table& table) {
    Matcher matcher(table);
    for (const Query& total : totals) {
      if (const std::optional<Extent> extent = take_reading(total, matcher).extent) {
        census[total.text()][extent->low].add(rank);
      } else {
        unanswered.insert(total.text());
      }
    }
    add_rows(census, rank, table, Measure::count, [&](RowIndex row) { return is_recorded(table.event(row)); });
  });
  ranks.merge(census, unanswered);
  for (const std::string& text : unanswered) census.erase(text);
  return census;
}

}  // namespace kbudget::detail
