#pragma once

#include <cstddef>
#include <map>
#include <string>
#include <vector>

#include "check/check_result.hpp"
#include "check/counts_source.hpp"
#include "check/rule_notes.hpp"

namespace kbudget::detail {

/// What all ranks found for a list of rules. Making it costs one reduction, of a size that depends on the rules alone.
class RuleEvaluation {
 public:
  RuleEvaluation(const CountsSource& ranks, const std::vector<Rule>& rules, const AlikeVisitor& also);

  [[nodiscard]] const RankTotals& totals(std::size_t rule) const { return totals_[rule]; }
  [[nodiscard]] bool has_faults() const { return totals_.back().unanswerable > 0; }
  [[nodiscard]] bool has_notes() const { return totals_.back().counts.ranks() > 0; }
  [[nodiscard]] bool holds(std::size_t rule) const;

  /// Collective. Until then, the members below are about the local ranks alone.
  void gather_details();

  [[nodiscard]] const RanksByReason& faults() const { return faults_; }
  [[nodiscard]] std::vector<Note> notes() const;
  /// Without the unknown name and the explanations.
  [[nodiscard]] RuleResult result(std::size_t rule) const;

 private:
  void add_ranks(const NumberSet& alike, const Table& table);
  void add_rule(const NumberSet& alike, std::size_t index, Matcher& matcher, RuleNotes& notes);
  [[nodiscard]] bool allows(std::size_t rule, const RankStats& counts) const;
  [[nodiscard]] bool needs_missing_ranks(std::size_t rule) const;
  [[nodiscard]] bool needs_unused_device(std::size_t rule) const;

  const CountsSource& ranks_;
  const std::vector<Rule>& rules_;
  std::vector<RankTotals> totals_;  ///< One for each rule, and a last for the run as a whole.
  std::map<std::size_t, RanksByCount> by_count_;
  std::map<std::size_t, RanksByReason> problems_;
  std::map<std::size_t, RanksByReason> uncertainties_;
  RanksByReason faults_;
  std::map<Note, NumberSet> notes_;
};

}  // namespace kbudget::detail
