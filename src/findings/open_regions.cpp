#include <algorithm>

#include "findings/problems.hpp"
#include "util/text.hpp"

namespace kbudget::detail {

void find_open_regions(Diagnosis& line) {
  const Table& table = line.table();
  for (const auto& entry : line.index().run().open_regions()) {
    const RowIndex innermost = entry.first;
    std::vector<RowIndex> open;  // Innermost first.
    for (RowIndex row = innermost; row != top_level; row = table.event(row).region) open.push_back(row);
    // A pop that a loop forgets leaves one name open many times, around regions that are not at fault.
    std::map<std::string, std::int64_t> times;
    for (const RowIndex row : open) ++times[table.event(row).label];
    const RowIndex suspect = *std::max_element(open.begin(), open.end(), [&](RowIndex a, RowIndex b) {
      return times[table.event(a).label] < times[table.event(b).label];
    });
    const Event& region = table.event(suspect);
    const Shares entries = line.shares([&](const Event& it) { return &it == &region; });
    if (entries.empty() || line.has(ProblemKind::open_region)) continue;
    Problem& problem = line.report(ProblemKind::open_region, entries);
    problem.ranks = entry.second;
    problem.times = times[region.label] * problem.ranks.size();
    problem.what = "The region " + short_quote(region.label) +
                   " is still open at the end, so all that followed is counted inside it. It, or a region in it, lacks "
                   "a popRegion.";
    problem.fix = "Use Kokkos::Profiling::ScopedRegion, which leaves the region on every path.";
    if (times[region.label] > 1) {
      problem.rule = Query{SelectorKind::regions}
                         .with({FilterKind::named, {region.label}})
                         .with({FilterKind::in, {region.label}})
                         .text() +
                     " == 0";
    }
  }
}

}  // namespace kbudget::detail
