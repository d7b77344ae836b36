#include "core/ranks.hpp"

#include <algorithm>

#include "kbudget/error.hpp"

namespace kbudget::detail {

void Tally::add(const Extent& extent) { add(Tally{1, 0, 0, extent, extent, extent}); }

void Tally::add(const Tally& other) {
  answered += other.answered;
  missed += other.missed;
  troubled += other.troubled;
  sum = {sum.low + other.sum.low, sum.high + other.sum.high};
  largest = {std::max(largest.low, other.largest.low), std::max(largest.high, other.largest.high)};
  smallest = {std::min(smallest.low, other.smallest.low), std::min(smallest.high, other.smallest.high)};
  unseen &= other.unseen;
}

Extent Tally::reduced(Reduction how) const {
  if (answered == 0 || how == Reduction::sum) return sum;
  if (how == Reduction::max) return largest;
  return {std::max<std::int64_t>(largest.low - smallest.high, 0), answered == 1 ? 0 : largest.high - smallest.low};
}

void Ranks::for_each_local(const std::function<void(std::int64_t, const Table&)>& visit) const {
  const NumberSet ranks = local();
  for (const auto& [first, last] : ranks.ranges()) {
    for (std::int64_t rank = first; rank <= last; ++rank) visit(rank, counts(rank).table());
  }
}

std::string Ranks::from_root(const std::function<std::string()>& work) const {
  std::string result;
  std::string error;
  try {
    if (local().contains(0)) result = work();
  } catch (const Error& thrown) {
    error = thrown.what();
  }
  merge(result, error);
  if (!error.empty()) throw Error(error);
  return result;
}

}  // namespace kbudget::detail
