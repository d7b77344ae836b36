#include "check/judge.hpp"

#include <algorithm>
#include <map>
#include <set>

#include "check/miss_explainer.hpp"
#include "check/rule_evaluation.hpp"

namespace kbudget::detail {
namespace {

// The missed rules, by their indices, that each rank is to explain.
using Assignments = std::map<std::int64_t, std::vector<std::size_t>>;

// Each explanation looks at all rows, and nobody reads more than a few.
constexpr std::size_t most_explained = 30;

Assignments choose_explaining_ranks(CheckResult& result, const RuleEvaluation& evaluation) {
  const auto failures = static_cast<std::int64_t>(result.rules.size()) - result.count(RuleResult::Status::holds);
  const std::size_t most_ranks = failures > 2 ? 1 : 2;
  Assignments assignments;
  for (std::size_t i = 0, explained = 0; i < result.rules.size(); ++i) {
    RuleResult& missed = result.rules[i];
    if (missed.status != RuleResult::Status::missed) continue;
    const std::uint64_t unknown_names = evaluation.totals(i).unknown_names;
    if (unknown_names != 0) missed.unknown_name = describe_unknown_name(missed.rule.query, unknown_names, nullptr);
    if (++explained > most_explained) continue;
    if (unknown_names != 0) {
      assignments[missed.rule.ranks ? missed.rule.ranks->front() : 0].push_back(i);
      continue;
    }
    const auto groups = missed.culprits();
    for (std::size_t j = 0; j < std::min(groups.size(), most_ranks); ++j) {
      assignments[groups[j].second.front()].push_back(i);
    }
  }
  return assignments;
}

std::size_t rows_for_each(const Assignments& assignments) {
  constexpr std::size_t screenful = 20;
  std::size_t explanations = 0;
  for (const auto& [rank, rules] : assignments) explanations += rules.size();
  return std::clamp<std::size_t>(screenful / std::max<std::size_t>(explanations, 1), 3, screenful);
}

void explain_misses(const CountsSource& ranks, const std::vector<Rule>& rules, const RuleEvaluation& evaluation,
                    CheckResult& result) {
  const Assignments assignments = choose_explaining_ranks(result, evaluation);
  std::map<std::size_t, std::string> unknown_names;
  std::map<std::size_t, std::map<std::int64_t, Explanation>> explanations;
  std::set<std::string> hints;
  for (const auto& [rank, indices] : assignments) {
    if (!ranks.local().contains(rank)) continue;
    const Counts counts = ranks.counts(rank);
    MissExplainer explainer(counts.table(), rank, rules, rows_for_each(assignments));
    for (const std::size_t index : indices) {
      if (const std::uint64_t names = evaluation.totals(index).unknown_names; names != 0) {
        unknown_names[index] = describe_unknown_name(rules[index].query, names, &counts.table());
      } else {
        explanations[index][rank] = explainer.explain(rules[index]);
      }
    }
    hints.insert(explainer.hints().begin(), explainer.hints().end());
  }
  ranks.merge(unknown_names, explanations, hints);
  for (auto& [index, name] : unknown_names) result.rules[index].unknown_name = std::move(name);
  for (auto& [index, by_rank] : explanations) result.rules[index].explanations = std::move(by_rank);
  for (const std::string& hint : hints) result.notes.push_back({Note::Topic::missing_lines, {hint}});
}

}  // namespace

CheckResult judge(const CountsSource& ranks, const std::vector<Rule>& rules, const AlikeVisitor& also) {
  RuleEvaluation evaluation(ranks, rules, also);
  bool holds = !evaluation.has_faults();
  for (std::size_t i = 0; i < rules.size(); ++i) holds &= evaluation.holds(i);
  if (!holds || evaluation.has_notes()) evaluation.gather_details();
  CheckResult result{ranks.size(), evaluation.faults()};
  if (evaluation.has_faults()) return result;
  for (std::size_t i = 0; i < rules.size(); ++i) result.rules.push_back(evaluation.result(i));
  if (!holds) explain_misses(ranks, rules, evaluation, result);
  for (Note& note : evaluation.notes()) result.notes.push_back(std::move(note));
  return result;
}

}  // namespace kbudget::detail
