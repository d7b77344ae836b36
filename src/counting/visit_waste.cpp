#include "counting/visit_waste.hpp"

#include <algorithm>
#include <utility>

namespace kbudget::detail {

std::shared_ptr<WasteTally> VisitWaste::tally() {
  // Each undecided write holds it too. Any other holder is a copy of this object, which must not get later writes.
  if (current_.empty() || current_.back().use_count() > 1 + current_.back()->undecided) {
    current_.push_back(std::make_shared<WasteTally>());
  }
  return current_.back();
}

void VisitWaste::file(const Visit& visit, Measure measure, Groups& groups) {
  Cells cells;
  for (const auto& tally : visit.tallies) {
    for (const auto& [node, amount] : tally->by_node) cells[node] += amount[measure];
  }
  VisitGroup& group = groups[visit.signature[measure]][cells];
  ++group.times;
  group.last = std::max(group.last, visit.number);
  NumberSet listed = group.listed;
  listed.add(visit.number);
  if (listed.ranges().size() <= VisitGroup::max_listed_ranges) group.listed = std::move(listed);
}

void VisitWaste::end_visit(std::int64_t number, ByMeasure<std::uint64_t> signature, ByMeasure<bool> is_stored) {
  Visit ended{number, signature, std::exchange(current_, {})};
  if (number != 0 && !ended.tallies.empty()) undecided_.push_back(std::move(ended));
  if (undecided_.size() < next_sweep_) return;
  const auto decided = std::stable_partition(undecided_.begin(), undecided_.end(), [](const Visit& visit) {
    return std::any_of(visit.tallies.begin(), visit.tallies.end(),
                       [](const auto& tally) { return tally->undecided > 0; });
  });
  for (const Measure measure : both_measures) {
    for (auto visit = decided; visit != undecided_.end(); ++visit) file(*visit, measure, decided_[measure]);
    if (!is_stored[measure]) decided_[measure].clear();
  }
  undecided_.erase(decided, undecided_.end());
  next_sweep_ = (2 * undecided_.size()) + 16;
}

void VisitWaste::split_groups(Measure measure, std::vector<VisitGroup>& groups,
                              const std::function<std::size_t(std::uint64_t)>& place_of) const {
  Groups all = decided_[measure];
  for (const Visit& visit : undecided_) file(visit, measure, all);
  for (auto& [signature, by_waste] : all) {
    if (signature == 0 || by_waste.rbegin()->first.empty()) continue;
    const std::size_t place = place_of(signature);
    for (auto& [waste, group] : by_waste) {
      VisitGroup& whole = groups[place];
      group.cells = cells_of(whole);
      for (const auto& [node, value] : waste) group.cells.push_back({node, value});
      whole.times -= group.times;
      whole.listed = whole.times == 0 ? NumberSet() : whole.listed.without(group.listed);
      if (whole.times == 0) whole.last = 0;
      groups.push_back(std::move(group));
    }
  }
}

}  // namespace kbudget::detail
