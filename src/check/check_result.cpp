#include "check/check_result.hpp"

namespace kbudget::detail {

std::vector<std::pair<CountRange, NumberSet>> RuleResult::culprits() const {
  const bool reduced = rule.query.reduction != Reduction::none;
  std::vector<std::pair<CountRange, NumberSet>> groups;
  for (const auto& [range, ranks] : by_count) {
    if (reduced || !rule.allows(range)) groups.emplace_back(range, ranks);
  }
  if (reduced || groups.empty() || groups.back().first.high > rule.limit) std::reverse(groups.begin(), groups.end());
  return groups;
}

std::int64_t CheckResult::count(RuleResult::Status status) const {
  return std::count_if(rules.begin(), rules.end(), [&](const RuleResult& it) { return it.status == status; });
}

bool CheckResult::holds() const {
  const auto is_held = [](const RecordResult& it) { return it.status == RecordResult::Status::holds; };
  return faults.empty() && count(RuleResult::Status::holds) == static_cast<std::int64_t>(rules.size()) &&
         std::all_of(records.begin(), records.end(), is_held);
}

bool CheckResult::is_conclusive() const {
  const auto is_unanswerable = [](const RecordResult& it) { return it.status == RecordResult::Status::unanswerable; };
  return faults.empty() && count(RuleResult::Status::unanswerable) == 0 &&
         std::none_of(records.begin(), records.end(), is_unanswerable);
}

bool all_hold(const CheckResults& results) {
  return std::all_of(results.begin(), results.end(), [](const CheckResult& it) { return it.holds(); });
}

bool are_conclusive(const CheckResults& results) {
  return std::all_of(results.begin(), results.end(), [](const CheckResult& it) { return it.is_conclusive(); });
}

}  // namespace kbudget::detail
