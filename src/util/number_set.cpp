#include "util/number_set.hpp"

#include <algorithm>

#include "util/text.hpp"

namespace kbudget::detail {
namespace {

using Ranges = std::vector<NumberSet::Range>;

std::string range_text(const NumberSet::Range& range) {
  return std::to_string(range.first) + (range.first == range.second ? "" : "-" + std::to_string(range.second));
}

Ranges::const_iterator first_reaching(const Ranges& ranges, std::int64_t number) {
  return std::partition_point(ranges.begin(), ranges.end(), [&](const auto& range) { return range.second < number; });
}

}  // namespace

void NumberSet::add(std::int64_t first, std::int64_t last) {
  if (last < first) return;
  const auto begin = first_reaching(ranges_, first - 1);
  auto end = begin;
  for (; end != ranges_.end() && end->first - 1 <= last; ++end) {
    first = std::min(first, end->first);
    last = std::max(last, end->second);
  }
  ranges_.insert(ranges_.erase(begin, end), {first, last});
}

void NumberSet::add(const NumberSet& other) {
  for (const auto& [first, last] : other.ranges_) add(first, last);
}

NumberSet NumberSet::without(const NumberSet& other) const {
  NumberSet rest;
  for (auto [first, last] : ranges_) {
    for (auto hole = first_reaching(other.ranges_, first); hole != other.ranges_.end() && hole->first <= last; ++hole) {
      rest.add(first, hole->first - 1);
      first = hole->second + 1;
    }
    rest.add(first, last);
  }
  return rest;
}

bool NumberSet::contains(std::int64_t number) const {
  const auto range = first_reaching(ranges_, number);
  return range != ranges_.end() && range->first <= number;
}

std::int64_t NumberSet::size() const {
  std::int64_t total = 0;
  for (const auto& [first, last] : ranges_) total += last - first + 1;
  return total;
}

std::string NumberSet::list() const {
  std::vector<std::string> parts(ranges_.size());
  std::transform(ranges_.begin(), ranges_.end(), parts.begin(), range_text);
  return join(parts, ",");
}

std::string NumberSet::describe(std::string_view noun) const {
  constexpr std::size_t most_ranges = 6;
  std::vector<std::string> parts;
  std::int64_t unlisted = size();
  for (std::size_t i = 0; i < std::min(ranges_.size(), most_ranges); ++i) {
    parts.push_back(range_text(ranges_[i]));
    unlisted -= ranges_[i].second - ranges_[i].first + 1;
  }
  return std::string(noun) + (size() == 1 ? " " : "s ") + join(parts, ", ") +
         (unlisted > 0 ? " and " + std::to_string(unlisted) + " more" : "");
}

}  // namespace kbudget::detail
