#include "query/uncertainty.hpp"

#include <algorithm>
#include <cstdlib>
#include <set>
#include <vector>

#include "util/text.hpp"

namespace kbudget::detail {
namespace {

// The regions around a row, innermost first.
std::vector<RowIndex> regions_around(const Table& table, RowIndex row) {
  std::vector<RowIndex> regions;
  for (RowIndex it = table.event(row).region; it != top_level && regions.size() <= Visits::max_depth;
       it = table.event(it).region) {
    regions.push_back(it);
  }
  return regions;
}

// Adds `amount` of a row to one side of the uncertainty, if the query may or may not select it.
void weigh(Uncertainty& uncertainty, std::int64_t amount, bool is_selected, Truth truth) {
  if (truth == Truth::maybe) (is_selected == (amount > 0) ? uncertainty.less : uncertainty.more) += std::abs(amount);
}

// Before a pop that matched no push, there may have been any regions besides those that were seen.
Uncertainty uncertainty_about_unmatched_pops(const Query& query, const Query& anywhere, Matcher& matcher) {
  const Table& table = matcher.table();
  const Filter* per = query.find(FilterKind::per);
  const auto visits = per == nullptr ? table.visits.end() : table.visits.find(per->texts[0]);
  const bool is_per_region = per != nullptr && (visits == table.visits.end() || visits->second.of_region);
  Uncertainty uncertainty{
      0, 0,
      "a popRegion matched no pushRegion, so the events before it may have been in any region; start the "
      "counter outside all regions, and pop each region once"};
  for (const Cell& cell : matcher.cells(anywhere)) {
    const Totals& totals = table.rows()[cell.row].totals;
    const std::int64_t amount = query.measure() == Measure::count ? totals.unplaced_count : totals.unplaced_bytes;
    if (amount == 0) continue;
    Truth truth = matcher.might_pass(query, cell.row, [&](const Filter& filter) -> std::optional<Truth> {
      if (filter.kind == FilterKind::in) return matcher.passes(filter, cell.row) ? Truth::yes : Truth::maybe;
      if (filter.kind != FilterKind::at) return std::nullopt;
      auto name = filter.texts.rbegin();
      for (const RowIndex region : regions_around(table, cell.row)) {
        name = std::find_if(name, filter.texts.rend(), [&](const auto& it) { return matcher.is_like(region, it); });
        if (name == filter.texts.rend()) return Truth::no;
        ++name;
      }
      return Truth::maybe;
    });
    const bool is_in_no_visit = is_per_region && !matcher.passes({FilterKind::in, per->texts}, cell.row);
    if (is_in_no_visit && truth == Truth::yes) truth = Truth::maybe;
    weigh(uncertainty, amount, !is_in_no_visit && matcher.selects(query, cell.row), truth);
  }
  return uncertainty;
}

// Whether the regions around a row are this path, once some of the open ones are left out.
bool is_path_without_open(const std::vector<std::string>& path, const std::vector<RowIndex>& around,
                          const std::set<std::string>& open, Matcher& matcher) {
  std::set<std::size_t> names_left = {path.size()};
  for (const RowIndex region : around) {
    std::set<std::size_t> next =
        open.count(matcher.table().event(region).label) != 0 ? names_left : std::set<std::size_t>();
    for (const std::size_t left : names_left) {
      if (left > 0 && matcher.is_like(region, path[left - 1])) next.insert(left - 1);
    }
    names_left = std::move(next);
  }
  return names_left.count(0) != 0;
}

// A region that was never left may have been meant to end at any time. It is taken at its word for what it holds, since
// a counter may well be read inside one, but it must not hide an event from a rule about the outside.
Uncertainty uncertainty_about_open_regions(const Query& query, const Query& anywhere, Matcher& matcher) {
  const Table& table = matcher.table();
  const std::set<std::string> open(table.run.open_regions.begin(), table.run.open_regions.end());
  Uncertainty uncertainty{
      0, 0,
      "region " + shorten(quote(join(table.run.open_regions, "/")), 70) +
          " was left open, so later events may not belong to it; pop it on every path, as ScopedRegion does"};
  for (const Cell& cell : matcher.cells(anywhere)) {
    if (matcher.selects(query, cell.row)) continue;
    const Truth truth = matcher.might_pass(query, cell.row, [&](const Filter& filter) -> std::optional<Truth> {
      if (filter.kind == FilterKind::in && open.count(filter.texts[0]) != 0 && matcher.passes(filter, cell.row)) {
        return Truth::maybe;
      }
      if (filter.kind != FilterKind::at) return std::nullopt;
      const std::vector<RowIndex> around = regions_around(table, cell.row);
      const auto is_open = [&](RowIndex region) { return open.count(table.event(region).label) != 0; };
      if (std::none_of(around.begin(), around.end(), is_open)) return std::nullopt;
      return is_path_without_open(filter.texts, around, open, matcher) ? Truth::maybe : Truth::no;
    });
    weigh(uncertainty, cell.value, false, truth);
  }
  return uncertainty;
}

Uncertainty uncertainty_about_sizes(const Query& query, Matcher& matcher) {
  constexpr std::int64_t any_size = std::int64_t{1} << 42U;
  Query unsized{query.subject};
  std::copy_if(query.filters.begin(), query.filters.end(), std::back_inserter(unsized.filters),
               [](const Filter& it) { return it.traits().aspect != Aspect::summing; });
  for (const Cell& cell : matcher.cells(unsized)) {
    if (matcher.table().event(cell.row).kind != Kind::fence) continue;
    return {0, any_size,
            "on a CPU build Kokkos gives no size for create_mirror_view_and_copy; leave those out with "
            ".except(fences()), or use the simulated GPU"};
  }
  return {};
}

}  // namespace

std::optional<Uncertainty> find_uncertainty(const Query& query, Matcher& matcher) {
  const RunInfo& run = matcher.table().run;
  std::optional<Uncertainty> all;
  const auto add = [&](const Uncertainty& uncertainty) {
    if (uncertainty.less == 0 && uncertainty.more == 0) return;
    all = all ? Uncertainty{all->less + uncertainty.less, all->more + uncertainty.more, all->reason} : uncertainty;
  };
  if (query.subject == SelectorKind::mirror_transfers && query.measure() == Measure::bytes)
    add(uncertainty_about_sizes(query, matcher));
  if (run.unmatched_pops == 0 && run.open_regions.empty()) return all;
  const std::vector<const Filter*> filters = query.all_filters();
  const auto names_region = [](const Filter* it) {
    return it->traits().aspect == Aspect::region || it->kind == FilterKind::per;
  };
  if (std::none_of(filters.begin(), filters.end(), names_region)) return all;
  Query anywhere{query.subject};
  std::copy_if(query.filters.begin(), query.filters.end(), std::back_inserter(anywhere.filters),
               [](const Filter& it) { return it.traits().aspect != Aspect::region && it.excluded == nullptr; });
  if (run.unmatched_pops > 0) add(uncertainty_about_unmatched_pops(query, anywhere, matcher));
  if (!run.open_regions.empty()) add(uncertainty_about_open_regions(query, anywhere, matcher));
  return all;
}

}  // namespace kbudget::detail
