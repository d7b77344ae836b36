#include "core/visit_series.hpp"

#include <algorithm>
#include <utility>

#include "core/node.hpp"

namespace kbudget::detail {
namespace {

// The next node below `scope`, parents first.
const Node* successor(const Node* node, const Node& scope) {
  if (node->first_child != nullptr) return node->first_child;
  while (node != &scope && node->sibling == nullptr) node = node->parent;
  return node == &scope ? nullptr : node->sibling;
}

bool by_row(const Cell& left, const Cell& right) { return left.row < right.row; }

}  // namespace

void VisitSeries::give_up() {
  patterns_ = {};
  too_varied_ = {true, true};
}

void VisitSeries::begin_streak(std::int64_t number, const Signature& now, const Node& scope,
                               VisitAllowance& allowance) {
  for (const Measure measure : both_measures) {
    if (too_varied_[measure]) continue;
    if (streak_first_ >= 0) file_streak(patterns_[measure][streak_[measure]]);
    streak_[measure] = now[measure] - start_[measure];
    if (patterns_[measure].count(streak_[measure]) == 0) store(measure, scope, allowance[measure]);
  }
  streak_first_ = number;
  streak_next_ = number == 0 ? -1 : number + 1;
}

void VisitSeries::file_streak(Pattern& pattern) const {
  if (streak_first_ == 0) {
    ++pattern.stretches;
    return;
  }
  VisitGroup& group = pattern.group;
  const bool all_listed = group.listed.empty() || group.listed.ranges().back().second == group.last;
  const bool has_room = group.listed.ranges().size() < VisitGroup::max_listed_ranges || streak_first_ == group.last + 1;
  if (all_listed && has_room) group.listed.add(streak_first_, streak_next_ - 1);
  pattern.stretches += streak_next_ - streak_first_;
  group.times += streak_next_ - streak_first_;
  group.last = streak_next_ - 1;
}

void VisitSeries::store(Measure measure, const Node& scope, std::int64_t& allowance) {
  Patterns& patterns = patterns_[measure];
  std::vector<Cell> cells;
  const Node* node = successor(&scope, scope);
  for (; node != nullptr && allowance > 0; node = successor(node, scope), --allowance) {
    if (node->totals[measure] != 0) cells.push_back({node->index, node->totals[measure]});
  }
  if (node != nullptr || patterns.size() == max_kinds) {
    patterns.clear();
    too_varied_[measure] = true;
    return;
  }
  std::sort(cells.begin(), cells.end(), by_row);
  for (const auto& [signature, pattern] : patterns) {
    auto total = cells.begin();
    for (const Cell& cell : pattern.group.cells) {
      while (total->row != cell.row) ++total;  // Totals only grow, so every stored row is among them.
      total->value -= pattern.stretches * cell.value;
    }
  }
  const auto end = std::remove_if(cells.begin(), cells.end(), [](const Cell& cell) { return cell.value == 0; });
  patterns[streak_[measure]].group.cells.assign(cells.begin(), end);
}

void VisitSeries::export_to(Visits& visits) const {
  for (const Measure measure : both_measures) {
    visits.too_varied[measure] |= too_varied_[measure];
    for (auto [signature, pattern] : patterns_[measure]) {
      if (signature == streak_[measure]) file_streak(pattern);
      if (pattern.group.times > 0) visits.groups[measure].push_back(std::move(pattern.group));
    }
  }
}

}  // namespace kbudget::detail
