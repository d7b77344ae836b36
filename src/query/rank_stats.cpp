#include "query/rank_stats.hpp"

namespace kbudget::detail {

RankStats::RankStats(const RanksByCount& counts) {
  for (const auto& [range, ranks] : counts) add(RankStats(range, ranks.front(), ranks.size()));
}

void RankStats::add(const RankStats& other) {
  if (ranks_ == 0 || other.ranks_ == 0) {
    if (ranks_ == 0) *this = other;
    return;
  }
  if (other.most() > most() || (other.most() == most() && other.worst_rank_ < worst_rank_))
    worst_rank_ = other.worst_rank_;
  ranks_ += other.ranks_;
  sum_ = {sum_.low + other.sum_.low, sum_.high + other.sum_.high};
  largest_ = {std::max(largest_.low, other.largest_.low), std::max(largest_.high, other.largest_.high)};
  smallest_ = {std::min(smallest_.low, other.smallest_.low), std::min(smallest_.high, other.smallest_.high)};
}

CountRange RankStats::reduced(Reduction how) const {
  switch (how) {
    case Reduction::sum: return sum_;
    case Reduction::max: return largest_;
    case Reduction::spread:
      return {std::max<std::int64_t>(largest_.low - smallest_.high, 0),
              ranks_ == 1 ? 0 : largest_.high - smallest_.low};
    case Reduction::none: break;
  }
  return {smallest_.low, largest_.high};
}

}  // namespace kbudget::detail
