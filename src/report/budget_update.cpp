#include "report/budget_update.hpp"

#include <algorithm>
#include <map>
#include <optional>

#include "core/judge.hpp"
#include "core/survey.hpp"
#include "core/text.hpp"
#include "kbudget/error.hpp"
#include "report/budget_editor.hpp"
#include "report/census.hpp"
#include "report/files.hpp"
#include "report/record_sections.hpp"
#include "report/selector_parser.hpp"

namespace kbudget::detail {
namespace {

// Whether it has the form of a recorded row, which goes when its events do.
bool is_row_rule(const Rule& rule) {
  const Query& query = rule.query;
  return rule.comparison == Comparison::equal && rule.limit > 0 && query.has(Test::at) && !query.has(Test::per) &&
         (query.has(Test::named) || query.has(Test::like) || query.has(Test::views)) &&
         query.measure() == Measure::count && query.reduction == Reduction::none;
}

class Update {
 public:
  Update(const BudgetDocument& document, const Configuration& run)
      : document_(document),
        run_(run),
        all_(0, run.ranks - 1),
        editor_(document),
        conditions_(conditions_of_record(document, run)) {
    for (const Section& section : document.sections) {
      const NumberSet ranks = section.ranks_in(run);
      serves_other_runs_ |= ranks.empty();
      if (is_record_of(section, run)) records_[ranks] = &section;
    }
  }

  // A missed rule that this leaves as it is makes the update fail.
  void revise(const std::vector<RuleInForce>& entries, const Survey& survey) {
    std::map<std::string, NumberSet> overridden;
    for (std::size_t i = 0; i < entries.size(); ++i) {
      const RuleInForce& entry = entries[i];
      const NumberSet ranks = entry.rule.ranks.value_or(all_);
      const std::string key = entry.rule.query.key();
      stated_[key].add(ranks);
      if (survey.holds(i)) continue;
      const bool is_own = is_record_of(*entry.section, run_);
      const bool may_vanish = is_own && is_row_rule(entry.rule);
      if (survey.tally(i).unseen != 0 && !may_vanish) continue;
      const RanksByValue limits = new_limits(entry.rule, survey, i);
      if (is_own) {
        revise_record(entry, limits);
      } else if (entry.section->conditions.empty() && (serves_other_runs_ || limits.size() > 1)) {
        overridden[key] = ranks;
        for (const auto& [limit, where] : limits) add(entry.rule, limit, where);
      } else if (limits.size() == 1 && !serves_another_record(*entry.section, document_, run_)) {
        editor_.set_limit(*entry.written, limits.begin()->first);
      }
    }
    // An override hides every rule with its selector, so the other end of a range must come along.
    for (std::size_t i = 0; i < entries.size(); ++i) {
      const auto ranks = overridden.find(entries[i].rule.query.key());
      if (ranks == overridden.end() || !survey.holds(i) || !entries[i].section->conditions.empty()) continue;
      add(entries[i].rule, entries[i].rule.limit, ranks->second);
    }
  }

  void record(Census census) {
    for (const Query& total : recorded_totals()) {
      const auto found = census.extract(total.text());
      if (!found.empty()) record(total, found.mapped());
    }
    std::multimap<std::pair<std::vector<std::string>, Subject>, std::pair<Query, RanksByValue>> by_region;
    for (const auto& [text, values] : census) {
      const Query query = parse_query(text, "row");
      by_region.insert({{query.find(Test::at)->texts, query.subject}, {query, values}});
    }
    for (const auto& [place, row] : by_region) record(row.first, row.second);
  }

  std::string text() {
    const auto write = [&](const NumberSet& ranks, const std::vector<std::string>& rules) {
      for (const std::string& rule : rules) {
        if (records_.count(ranks) != 0) {
          editor_.add_rule(*records_[ranks], rule);
        } else {
          editor_.add_rule_in_new_section(conditions_ + (ranks == all_ ? "" : " rank=" + ranks.list()), rule);
        }
      }
    };
    write(all_, additions_[all_]);
    additions_.erase(all_);
    for (const auto& [ranks, rules] : additions_) write(ranks, rules);
    return editor_.text();
  }

 private:
  void revise_record(const RuleInForce& entry, RanksByValue limits) {
    const bool is_gone_somewhere = is_row_rule(entry.rule) && limits.erase(0) != 0;
    if (limits.size() == 1 && !is_gone_somewhere) {
      editor_.set_limit(*entry.written, limits.begin()->first);
      return;
    }
    editor_.remove(*entry.section, *entry.written);
    for (const auto& [limit, where] : limits) add(entry.rule, limit, where);
  }

  // The limits that would make a missed rule hold.
  [[nodiscard]] RanksByValue new_limits(const Rule& rule, const Survey& survey, std::size_t index) const {
    const Tally& tally = survey.tally(index);
    const NumberSet ranks = rule.ranks.value_or(all_);
    const bool hopeless = tally.troubled > 0 || !survey.obstacle(index).empty();
    Distribution found = survey.distribution(index);
    if (rule.query.reduction != Reduction::none) found = {{tally.reduced(rule.query.reduction), ranks}};
    if (hopeless || found.empty()) return {{rule.limit, ranks}};
    RanksByValue limits;
    for (const auto& [extent, where] : found) {
      limits[rule.comparison == Comparison::at_least ? extent.low : extent.high].add(where);
    }
    if (rule.comparison == Comparison::equal && limits.size() > 1) return limits;
    return {{rule.comparison == Comparison::at_least ? limits.begin()->first : limits.rbegin()->first, ranks}};
  }

  void record(const Query& query, const RanksByValue& values) {
    for (const auto& [value, ranks] : values) add({query}, value, ranks.without(stated_[query.key()]));
  }

  void add(Rule rule, std::int64_t limit, const NumberSet& ranks) {
    rule.limit = limit;
    if (!ranks.empty()) additions_[ranks].push_back(rule.text());
  }

  const BudgetDocument& document_;
  const Configuration& run_;
  NumberSet all_;
  BudgetEditor editor_;
  std::string conditions_;
  bool serves_other_runs_ = false;
  std::map<NumberSet, const Section*> records_;
  std::map<std::string, NumberSet> stated_;
  std::map<NumberSet, std::vector<std::string>> additions_;
};

}  // namespace

std::string updated_budget(const std::string& text, const std::string& name, const Ranks& ranks, const Tags& tags) {
  const Configuration run = Configuration::of(ranks, tags);
  const BudgetDocument document =
      BudgetDocument::parse(with_records_told_apart(BudgetDocument::parse(text, name), run), name);
  const std::vector<RuleInForce> entries = document.in_force(run);
  std::vector<Rule> rules;
  rules.reserve(entries.size());
  for (const RuleInForce& entry : entries) rules.push_back(entry.rule);
  Survey survey(ranks, rules);
  survey.gather_details(false);
  const std::string refusal = printable(name) + " was not updated: ";
  if (survey.has_faults()) throw Error(refusal + "the counts cannot be trusted: " + survey.describe_faults());

  Update update(document, run);
  update.revise(entries, survey);
  update.record(census_to_record(ranks));
  std::string updated = update.text();
  if (updated.size() > BudgetDocument::max_bytes) {
    throw Error(refusal + "it would pass the limit of " + format_bytes(BudgetDocument::max_bytes) +
                "; keep step numbers out of labels");
  }
  const Judgement judgement = judge(ranks, BudgetDocument::parse(updated, name).rules(run));
  if (!judgement.holds()) {
    const std::string reasons = judgement.text();
    throw Error(refusal + "no number fits these rules, or other configurations share them; change them by hand\n" +
                reasons.substr(0, reasons.size() - 1));
  }
  return updated;
}

bool update_budget_file(const std::string& path, const Ranks& ranks, const Tags& tags) {
  std::optional<FolderLock> lock;
  const std::string old = ranks.from_root([&] {
    lock.emplace(path);
    return file_exists(path) ? read_budget_text(path) : "";
  });
  const std::string updated = updated_budget(old.empty() ? "kbudget 1\n" : old, path, ranks, tags);
  if (updated == old) return false;
  ranks.from_root([&] {
    write_file(path, updated);
    return "";
  });
  return true;
}

}  // namespace kbudget::detail
