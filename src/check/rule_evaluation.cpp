#include "check/rule_evaluation.hpp"

#include <algorithm>

#include "query/uncertainty.hpp"

namespace kbudget::detail {

RuleEvaluation::RuleEvaluation(const CountsSource& ranks, const std::vector<Rule>& rules, const AlikeVisitor& also)
    : ranks_(ranks), rules_(rules), totals_(rules.size() + 1) {
  for (std::size_t i = 0; i < rules.size(); ++i) by_count_.try_emplace(i);
  ranks.for_each_alike([&](const NumberSet& alike, const Table& table) {
    add_ranks(alike, table);
    if (also) also(alike, table);
  });
  ranks.combine(totals_);
}

void RuleEvaluation::add_ranks(const NumberSet& alike, const Table& table) {
  RankTotals& run = totals_.back();
  for (const std::string& fault : table.run.faults) faults_[fault].add(alike);
  if (!table.run.measured && table.run.faults.empty()) faults_["nothing was measured"].add(alike);
  if (table.run.idle_since_reset)
    faults_["nothing was measured since the reset; call start() before the work"].add(alike);
  run.unanswerable = static_cast<std::int64_t>(faults_.size());
  if (!table.run.device_unused) ++run.device_users;
  Matcher matcher(table);
  RuleNotes notes(table);
  for (std::size_t i = 0; i < rules_.size(); ++i) add_rule(alike, i, matcher, notes);
  for (const Note& note : notes.notes()) notes_[note].add(alike);
  if (!notes.notes().empty()) run.counts.add(alike, {1, 1});
}

void RuleEvaluation::add_rule(const NumberSet& alike, std::size_t index, Matcher& matcher, RuleNotes& notes) {
  const Rule& rule = rules_[index];
  RankTotals& totals = totals_[index];
  notes.add_blind_spots(rule);
  const NumberSet ranks = rule.ranks ? alike.shared_with(*rule.ranks) : alike;
  if (ranks.empty()) {
    if (totals.unknown_names == 0) return;
    std::uint64_t unknown_names = find_unknown_names(rule.query, matcher);
    const std::vector<const Filter*> filters = rule.query.all_filters();
    for (std::size_t i = 0; rule.names_its_ranks && i < filters.size(); ++i) {
      if (filters[i]->kind == FilterKind::per) unknown_names |= std::uint64_t{1} << i;
    }
    totals.unknown_names &= unknown_names;
    return;
  }
  const QueryResult result = evaluate(rule.query, matcher);
  totals.unknown_names &= result.unknown_names;
  if (!result.problem.empty()) {
    totals.unanswerable += ranks.size();
    problems_[index][result.problem].add(ranks);
    return;
  }
  const Uncertainty uncertainty =
      rule.is_as_observed ? Uncertainty() : find_uncertainty(rule.query, matcher).value_or(Uncertainty());
  if (!uncertainty.reason.empty()) uncertainties_[index][uncertainty.reason].add(ranks);
  // A rank that saw no visit may have been inside one all along.
  if (!result.range && uncertainty.more > 0) totals.possible.add(ranks, {uncertainty.more, uncertainty.more});
  if (!result.range) return;
  const CountRange& range = *result.range;
  totals.counts.add(ranks, range);
  totals.possible.add(ranks, {std::max(range.low - uncertainty.less, std::min<std::int64_t>(range.low, 0)),
                              range.high + uncertainty.more});
  by_count_[index][range].add(ranks);
  if (range.high == 0 && rule.allows(range)) notes.add_near_misses(rule);
}

bool RuleEvaluation::allows(std::size_t rule, const RankStats& counts) const {
  const Reduction how = rules_[rule].query.reduction;
  return (counts.ranks() == 0 && how == Reduction::none) || rules_[rule].allows(counts.reduced(how));
}

bool RuleEvaluation::needs_missing_ranks(std::size_t rule) const {
  return rules_[rule].query.reduction != Reduction::none && !ranks_.is_whole_job();
}

// A hazard between host code and MPI is a true one even so.
bool RuleEvaluation::needs_unused_device(std::size_t rule) const {
  return rules_[rule].query.subject == SelectorKind::hazards && totals_.back().device_users == 0 &&
         allows(rule, totals_[rule].counts);
}

bool RuleEvaluation::holds(std::size_t rule) const {
  const RankTotals& found = totals_[rule];
  if (found.unanswerable > 0 || found.unknown_names != 0 || needs_missing_ranks(rule) || needs_unused_device(rule))
    return false;
  return allows(rule, found.counts) && allows(rule, found.possible);
}

void RuleEvaluation::gather_details() {
  for (std::size_t i = 0; i < rules_.size(); ++i) {
    if (!holds(i)) continue;
    by_count_.erase(i);
    uncertainties_.erase(i);
  }
  ranks_.merge(by_count_, problems_, uncertainties_, faults_, notes_);
}

std::vector<Note> RuleEvaluation::notes() const {
  std::vector<Note> all;
  for (const auto& [note, where] : notes_) {
    const bool is_everywhere = where.size() == ranks_.size();
    if (!is_everywhere && RuleNotes::needs_every_rank(note.topic)) continue;
    all.push_back({note.topic, note.names, is_everywhere ? NumberSet() : where});
  }
  return all;
}

RuleResult RuleEvaluation::result(std::size_t rule) const {
  RuleResult result{rules_[rule]};
  const RankStats& counts = totals_[rule].counts;
  if (counts.ranks() > 0) result.counted = counts.reduced(result.rule.query.reduction);
  if (holds(rule)) return result;
  result.by_count = by_count_.at(rule);
  if (problems_.count(rule) != 0) {
    result.problems = problems_.at(rule);
  } else if (needs_missing_ranks(rule)) {
    result.problems = {{"this needs all ranks; use mpi::check, KBUDGET_EXPECT_ALL or KBUDGET_TEST_ALL", {}}};
  } else if (needs_unused_device(rule)) {
    result.problems = {{unused_device_problem, {}}};
  } else if (totals_[rule].unknown_names == 0 && allows(rule, counts)) {
    result.problems = uncertainties_.at(rule);
  }
  result.status = result.problems.empty() ? RuleResult::Status::missed : RuleResult::Status::unanswerable;
  return result;
}

}  // namespace kbudget::detail
