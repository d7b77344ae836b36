#include "compare/step_counts.hpp"

#include <algorithm>
#include <cmath>
#include <set>

namespace kbudget::detail {
namespace {

double scaled(std::int64_t amount, const StepCounts& steps) {
  if (steps.before == steps.after || steps.before == 0) return static_cast<double>(amount);
  return static_cast<double>(amount) * static_cast<double>(steps.after) / static_cast<double>(steps.before);
}

std::int64_t steps_with_at_least(const Amount& amount, std::int64_t count) {
  std::int64_t steps = 0;
  for (auto it = amount.steps_by_count.lower_bound(count); it != amount.steps_by_count.end(); ++it) steps += it->second;
  return steps;
}

// Something that happened in `recorded` steps happens every so many, so a run that ends elsewhere may have one more or
// less of those for each time that it is as long.
Difference compare_frequency(std::int64_t recorded, std::int64_t now, const StepCounts& steps) {
  const bool is_exact = steps.before == steps.after || recorded == 0 || recorded == steps.before;
  const std::int64_t leeway = is_exact ? 0 : 1;
  if (static_cast<double>(now) > std::ceil(scaled(recorded + leeway, steps))) return Difference::more;
  // What happened once may have been warm-up, and so need not come again.
  const double least = recorded == 1 && !is_exact ? 0 : std::floor(scaled(recorded - leeway, steps));
  return static_cast<double>(now) < least ? Difference::less : Difference::none;
}

std::set<std::int64_t> counts_of_steps(const Amount& amount, std::int64_t steps) {
  std::set<std::int64_t> counts;
  for (const auto& [count, times] : amount.steps_by_count) counts.insert(count);
  if (steps_with_at_least(amount, 1) < steps) counts.insert(0);
  return counts;
}

// A loop may do more than visit the region of its steps. What happens outside them only a few times is taken for
// set-up.
bool may_lie_between_steps(const Amount& recorded, const StepCounts& steps) {
  constexpr std::int64_t fewest = 4;
  const std::int64_t outside = recorded.outside_steps();
  return !steps.has_last_step_outside && outside >= fewest && std::llround(scaled(outside, steps)) != outside;
}

Difference compare_outside(const Amount& recorded, const Amount& now, const StepCounts& steps) {
  const std::int64_t change = now.outside_steps() - recorded.outside_steps();
  if (change == 0) return Difference::none;
  if (may_lie_between_steps(recorded, steps) &&
      compare_frequency(recorded.outside_steps(), now.outside_steps(), steps) == Difference::none) {
    return Difference::none;
  }
  if (steps.has_last_step_outside && steps.before != steps.after) {
    const std::set<std::int64_t> counts = counts_of_steps(recorded, steps.before);
    const auto was_last = [&](std::int64_t count) {
      return count <= recorded.outside_steps() && counts.count(count + change) != 0;
    };
    if (std::any_of(counts.begin(), counts.end(), was_last)) return Difference::none;
  }
  return change > 0 ? Difference::more : Difference::less;
}

}  // namespace

Difference StepCounts::compare(const Amount& recorded, const Amount& now) const {
  std::set<Difference> found = {compare_outside(recorded, now, *this)};
  std::int64_t recorded_steps = steps_with_at_least(recorded, 1);
  std::int64_t steps_now = steps_with_at_least(now, 1);
  std::set<std::int64_t> counts = counts_of_steps(recorded, 0);
  counts.merge(counts_of_steps(now, 0));
  for (const std::int64_t count : counts) {
    found.insert(compare_frequency(recorded_steps, steps_now, *this));
    if (recorded.steps_by_count.count(count) != 0) {
      recorded_steps -= recorded.steps_by_count.at(count);
    } else {
      found.insert(Difference::less);  // No recorded step had this count, so something changed.
    }
    if (now.steps_by_count.count(count) != 0) steps_now -= now.steps_by_count.at(count);
  }
  if (found.count(Difference::more) != 0) return Difference::more;
  return found.count(Difference::less) != 0 ? Difference::less : Difference::none;
}

Difference StepCounts::compare_totals(std::int64_t recorded, std::int64_t now) const {
  if (now > recorded && (before == after || static_cast<double>(now) > scaled(2 * recorded, *this)))
    return Difference::more;
  return now < recorded && before == after ? Difference::less : Difference::none;
}

bool StepCounts::fits_as_a_sum(const Amount& recorded, const Amount& now) const {
  const std::set<std::int64_t> counts = counts_of_steps(recorded, before);
  const std::set<std::int64_t> counts_now = counts_of_steps(now, after);
  if (counts.empty() || counts_now.empty() || *counts_now.begin() > *counts.begin()) return false;
  const std::int64_t swing = *counts.rbegin() - *counts.begin();
  const auto outside = static_cast<double>(recorded.outside_steps());
  const double between_steps =
      may_lie_between_steps(recorded, *this) ? scaled(recorded.outside_steps(), *this) : outside;
  const double leeway = static_cast<double>(swing + (between_steps == outside ? 0 : 1)) * (1 + scaled(1, *this));
  const double rest = static_cast<double>(now.total) - scaled(recorded.total - recorded.outside_steps(), *this);
  return std::min(outside, between_steps) - leeway <= rest && rest <= std::max(outside, between_steps) + leeway;
}

bool StepCounts::is_inexact(const Amount& recorded) const {
  return (before != after && counts_of_steps(recorded, before).size() > 1) || may_lie_between_steps(recorded, *this);
}

std::int64_t StepCounts::expected_total(const Amount& recorded) const {
  if (before == after) return recorded.total;
  return recorded.outside_steps() + std::llround(scaled(recorded.total - recorded.outside_steps(), *this));
}

std::int64_t StepCounts::expected_part(std::int64_t part, const Amount& recorded, std::int64_t now) const {
  if (may_lie_between_steps(recorded, *this) && compare_frequency(part, now, *this) == Difference::none && now > 0)
    return now;
  if (before == after || recorded.steps_by_count.empty()) return part;
  if (part == now && part <= recorded.outside_steps()) return part;
  const double expected = scaled(part, *this);
  const double one_step =
      static_cast<double>(std::min(recorded.steps_by_count.rbegin()->first, part)) * std::max(scaled(1, *this), 1.0);
  return std::abs(static_cast<double>(now) - expected) <= one_step && now > 0 ? now : std::llround(expected);
}

}  // namespace kbudget::detail
