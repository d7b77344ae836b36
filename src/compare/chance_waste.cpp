#include "compare/chance_waste.hpp"

#include <cmath>
#include <map>
#include <tuple>
#include <utility>

namespace kbudget::detail {
namespace {

using WriteSite = std::tuple<Kind, RowIndex, std::uint64_t>;  // With a region and a stack.

template <class Visit>
void for_each_call(const Row& row, const Visit& visit) {
  for (const Site& site : row.totals.sites) {
    if (site.hits > 0) visit(WriteSite{row.event.kind, row.event.region, site.stack->key}, site.hits);
  }
}

}  // namespace

bool is_waste_by_chance(const Table& table, const SummedRow& wasted, std::int64_t expected) {
  std::map<WriteSite, std::int64_t> always_wasted;
  for (const RowIndex member : wasted.members)
    for_each_call(table.rows()[member], [&](const WriteSite& call, std::int64_t hits) { always_wasted[call] += hits; });
  std::int64_t certain = wasted.amount.total;
  std::int64_t needed = 0;
  for (const Row& row : table.rows()) {
    if (row.event.waste != Waste::none) continue;
    for_each_call(row, [&](const WriteSite& call, std::int64_t hits) {
      const auto wasting = always_wasted.find(call);
      if (wasting == always_wasted.end()) return;
      certain -= std::exchange(wasting->second, 0);
      needed += hits;
    });
  }
  if (certain > expected || needed == 0) return false;
  const auto before = static_cast<double>(expected - certain);
  const auto after = static_cast<double>(wasted.amount.total - certain);
  const double writes = after + static_cast<double>(needed);
  // What was never wasted before must at least be rare.
  constexpr double rare_share = 0.05;
  if (certain == expected && after > rare_share * writes) return false;
  const double share = (before + after) / (2 * writes);
  return after <= before || after - before <= 3 * std::sqrt(2 * writes * share * (1 - share));
}

}  // namespace kbudget::detail
