#include "compare/chance_waste.hpp"

#include <cmath>
#include <set>
#include <utility>

namespace kbudget::detail {
namespace {

using WriteSite = std::pair<RowIndex, std::uint64_t>;  // A region and a stack.

template <class Visit>
void for_each_call(const Row& row, const Visit& visit) {
  for (const Site& site : row.totals.sites) {
    if (site.hits > 0) visit(WriteSite{row.event.region, site.stack->key}, site.hits);
  }
}

}  // namespace

bool is_waste_by_chance(const Table& table, const SummedRow& wasted, std::int64_t expected) {
  std::set<std::pair<Kind, WriteSite>> wasting;
  for (const RowIndex member : wasted.members) {
    const Row& row = table.rows()[member];
    for_each_call(row, [&](const WriteSite& call, std::int64_t) { wasting.emplace(row.event.kind, call); });
  }
  std::set<std::pair<Kind, WriteSite>> sometimes_needed;
  std::int64_t needed = 0;
  for (const Row& row : table.rows()) {
    for_each_call(row, [&](const WriteSite& call, std::int64_t hits) {
      if (row.event.waste != Waste::none || wasting.count({row.event.kind, call}) == 0) return;
      sometimes_needed.emplace(row.event.kind, call);
      needed += hits;
    });
  }
  std::int64_t certain = wasted.amount.total;
  for (const RowIndex member : wasted.members) {
    const Row& row = table.rows()[member];
    for_each_call(row, [&](const WriteSite& call, std::int64_t hits) {
      if (sometimes_needed.count({row.event.kind, call}) != 0) certain -= hits;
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
