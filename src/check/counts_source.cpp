#include "check/counts_source.hpp"

#include <algorithm>

#include <exception>

#include "kbudget/error.hpp"

namespace kbudget::detail {

void RankTotals::add(const RankTotals& other) {
  counts.add(other.counts);
  possible.add(other.possible);
  unanswerable += other.unanswerable;
  unknown_names &= other.unknown_names;
  device_users += other.device_users;
}

HeldCounts::HeldCounts(const CountsSource& source) {
  for (std::int64_t rank = 0; rank < source.size(); ++rank) by_rank_.push_back(source.counts(rank));
}

HeldCounts& HeldCounts::operator+=(const HeldCounts& other) {
  for (std::size_t rank = 0; rank < by_rank_.size(); ++rank) by_rank_[rank] += other.by_rank_[rank];
  return *this;
}

void CountsSource::for_each_local(const TableVisitor& visit) const {
  const NumberSet ranks = local();
  for (const auto& [first, last] : ranks.ranges()) {
    for (std::int64_t rank = first; rank <= last; ++rank) visit(rank, counts(rank).table());
  }
}

void CountsSource::for_each_alike(const AlikeVisitor& visit) const {
  for_each_local([&](std::int64_t rank, const Table& table) { visit({rank, rank}, table); });
}

std::string CountsSource::from_root(const std::function<std::string()>& work) const {
  std::string result;
  std::string error;
  std::exception_ptr own_error;
  try {
    if (local().contains(0)) result = work();
  } catch (const Error& thrown) {
    error = thrown.what();
    own_error = std::current_exception();
  }
  merge(result, error);
  if (own_error) std::rethrow_exception(own_error);
  if (!error.empty()) throw Error(error);
  return result;
}

}  // namespace kbudget::detail
