#include "core/judge.hpp"

#include <algorithm>
#include <map>
#include <set>
#include <utility>

#include "core/evidence.hpp"
#include "core/survey.hpp"
#include "core/text.hpp"
#include "kbudget/error.hpp"

namespace kbudget::detail {
namespace {

using Status = Outcome::Status;
using Group = std::pair<Extent, NumberSet>;

// The groups of ranks to blame, furthest from the limit first.
std::vector<Group> culprits(const Rule& rule, const Distribution& distribution) {
  const bool reduced = rule.query.reduction != Reduction::none;
  std::vector<Group> groups;
  for (const auto& [extent, ranks] : distribution) {
    if (reduced || !rule.allows(extent)) groups.emplace_back(extent, ranks);
  }
  if (reduced || groups.empty() || groups.back().first.high > rule.limit) std::reverse(groups.begin(), groups.end());
  return groups;
}

std::string describe_count(const Rule& rule, const Extent& extent) {
  std::string text = extent.text();
  std::int64_t change = 0;
  if (rule.comparison != Comparison::equal || extent.low != extent.high ||
      __builtin_sub_overflow(extent.low, rule.limit, &change)) {
    return text;
  }
  if (change < 0) return text + " (down by " + std::to_string(change).substr(1) + ")";
  return rule.origin.empty() ? text : text + " (" + format_change(change) + ")";
}

std::string describe_miss(const Rule& rule, const Survey& survey, std::size_t index, std::int64_t rank_count) {
  constexpr std::size_t most_groups = 4;
  const bool reduced = rule.query.reduction != Reduction::none;
  const std::vector<Group> groups = culprits(rule, survey.distribution(index));
  std::vector<std::string> parts;
  NumberSet unlisted;
  for (const auto& [extent, ranks] : groups) {
    if (parts.size() == most_groups) {
      unlisted.add(ranks);
    } else {
      parts.push_back((reduced ? extent.text() : describe_count(rule, extent)) +
                      (rank_count > 1 ? " on " + ranks.describe("rank") : ""));
    }
  }
  if (!unlisted.empty()) parts.push_back("other numbers on " + unlisted.describe("rank"));
  if (reduced) {
    return "counted " + describe_count(rule, survey.tally(index).reduced(rule.query.reduction)) +
           (rank_count > 1 ? ": " + join(parts, "; ") : "");
  }
  NumberSet holding;
  for (const auto& [extent, ranks] : survey.distribution(index)) {
    if (rule.allows(extent)) holding.add(ranks);
  }
  return "counted " + join(parts, "; ") +
         (holding.empty() ? "" : " (" + holding.describe("rank") + (holding.size() == 1 ? " holds)" : " hold)"));
}

// Says what the outcomes that do not hold found, and has a few ranks explain them.
class Inquiry {
 public:
  Inquiry(const Ranks& ranks, const std::vector<Rule>& rules, const Survey& survey, Judgement& judgement)
      : ranks_(ranks), rules_(rules), survey_(survey), judgement_(judgement) {}

  void hold() {
    constexpr std::size_t screenful = 20;
    std::size_t failures = 0;
    for (std::size_t i = 0; i < rules_.size(); ++i) failures += survey_.holds(i) ? 0U : 1U;
    for (std::size_t i = 0; i < rules_.size(); ++i) {
      if (!survey_.holds(i)) open_case(i, failures > 2 ? 1 : 2);
    }
    std::size_t testimonies = 0;
    for (const auto& [rank, cases] : witnesses_) testimonies += cases.size();
    hear_witnesses(std::clamp<std::size_t>(screenful / std::max<std::size_t>(testimonies, 1), 3, screenful));
  }

 private:
  void open_case(std::size_t index, std::size_t most_witnesses) {
    const Rule& rule = rules_[index];
    Outcome& outcome = judgement_.outcomes[index];
    outcome.finding = survey_.describe_problems(index);
    outcome.status = outcome.finding.empty() ? Status::missed : Status::unanswerable;
    if (outcome.status == Status::unanswerable) return;
    if (survey_.tally(index).unseen != 0) {
      witnesses_[rule.ranks ? rule.ranks->front() : 0].push_back(index);
    } else {
      outcome.finding = describe_miss(rule, survey_, index, ranks_.size());
      const std::vector<Group> groups = culprits(rule, survey_.distribution(index));
      for (std::size_t i = 0; i < std::min(groups.size(), most_witnesses); ++i) {
        witnesses_[groups[i].second.front()].push_back(index);
      }
    }
  }

  void hear_witnesses(std::size_t most_rows) {
    std::map<std::size_t, std::string> unseen;
    std::map<std::size_t, std::map<std::int64_t, std::string>> details;
    std::set<std::string> hints;
    for (const auto& [rank, cases] : witnesses_) {
      if (!ranks_.local().contains(rank)) continue;
      const Counts counts = ranks_.counts(rank);
      Evidence evidence(counts.table(), rank, rules_, most_rows);
      for (const std::size_t index : cases) {
        if (const std::uint64_t names = survey_.tally(index).unseen; names != 0) {
          unseen[index] = describe_unseen(rules_[index].query, names, counts.table());
        } else {
          details[index][rank] = evidence.explain(rules_[index]);
        }
      }
      hints.insert(evidence.hints().begin(), evidence.hints().end());
    }
    ranks_.merge(unseen, details, hints);
    for (const auto& [index, finding] : unseen) judgement_.outcomes[index].finding = finding;
    for (const auto& [index, by_rank] : details) {
      const bool ranks_differ = culprits(rules_[index], survey_.distribution(index)).size() > 1;
      for (const auto& [rank, lines] : by_rank) {
        if (ranks_differ && !lines.empty()) {
          judgement_.outcomes[index].details += "  rank " + std::to_string(rank) + ":\n";
        }
        judgement_.outcomes[index].details += lines;
      }
    }
    judgement_.notes.insert(judgement_.notes.end(), hints.begin(), hints.end());
  }

  const Ranks& ranks_;
  const std::vector<Rule>& rules_;
  const Survey& survey_;
  Judgement& judgement_;
  std::map<std::int64_t, std::vector<std::size_t>> witnesses_;
};

Outcome holding(const Rule& rule, const Tally& tally) {
  if (tally.answered == 0) return {rule, Status::holds, "only other ranks had a visit"};
  const Reduction how = rule.query.reduction;
  const Extent extent = how == Reduction::none ? Extent{tally.smallest.low, tally.largest.high} : tally.reduced(how);
  return {rule, Status::holds, "counted " + extent.text()};
}

}  // namespace

std::string Outcome::text() const {
  return (rule.origin.empty() ? "" : rule.origin + ": ") + rule.text() + ": " + finding + "\n" + details;
}

std::int64_t Judgement::count(Status status) const {
  return std::count_if(outcomes.begin(), outcomes.end(), [&](const Outcome& it) { return it.status == status; });
}

bool Judgement::holds() const {
  return faults.empty() && count(Status::holds) == static_cast<std::int64_t>(outcomes.size());
}

std::string Judgement::text() const {
  std::string out = faults.empty() ? "" : "the counts cannot be trusted: " + faults + "\n";
  for (const Outcome& outcome : outcomes) {
    if (outcome.status != Status::holds) out += outcome.text();
  }
  for (const std::string& note : notes) out += "note: " + note + "\n";
  return out;
}

Judgement judge(const Ranks& ranks, const std::vector<Rule>& rules) {
  Survey survey(ranks, rules);
  Judgement judgement;
  if (survey.has_faults()) {
    survey.gather_details(false);
    judgement.faults = survey.describe_faults();
    return judgement;
  }
  bool all_hold = true;
  bool cannot_fail = false;
  for (std::size_t i = 0; i < rules.size(); ++i) {
    judgement.outcomes.push_back(holding(rules[i], survey.tally(i)));
    all_hold &= survey.holds(i);
    cannot_fail |= survey.holds(i) && rules[i].query.has(Test::cross_space) && !survey.saw_second_space();
  }
  if (!all_hold) {
    survey.gather_details(false);
    Inquiry(ranks, rules, survey, judgement).hold();
    for (std::string& line : split(survey.describe_open_regions(), '\n')) judgement.notes.push_back(std::move(line));
  }
  if (cannot_fail) {
    judgement.notes.emplace_back(
        "this run had one memory space, so a cross-space budget cannot fail; see mirror_transfers()");
  }
  return judgement;
}

Verdict check_ranks(const Ranks& ranks, const std::vector<Budget>& budgets) {
  if (budgets.empty()) throw Error("a check needs at least one budget");
  std::vector<Rule> rules;
  std::string message;
  for (const Budget& budget : budgets) {
    try {
      for (Rule& rule : budget.source().rules(ranks)) rules.push_back(std::move(rule));
    } catch (const Error& error) {
      message += std::string(error.what()) + "\n";
    }
  }
  const Judgement judgement = judge(ranks, rules);
  if (message.empty() && judgement.holds()) return {true, ""};
  message += judgement.text();
  message.pop_back();
  return {false, message};
}

}  // namespace kbudget::detail
