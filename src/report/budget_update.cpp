#include "report/budget_update.hpp"

#include <algorithm>
#include <map>
#include <optional>
#include <set>

#include "core/judge.hpp"
#include "core/survey.hpp"
#include "core/text.hpp"
#include "kbudget/error.hpp"
#include "report/budget_editor.hpp"
#include "report/census.hpp"
#include "report/files.hpp"
#include "report/selector_parser.hpp"

namespace kbudget::detail {
namespace {

bool mentions(const Section& section, const std::string& key) {
  return std::any_of(section.conditions.begin(), section.conditions.end(),
                     [&](const auto& it) { return it.key == key; });
}

// Whether its header has the form that an update writes, and names this run apart from tags and single ranks.
bool is_record_of(const Section& section, const Configuration& run) {
  int own_keys = 0;
  for (const Condition& condition : section.conditions) {
    if (condition.is_about_tag() || condition.key == "rank") continue;
    if (condition.sign != "=" || condition.values.size() > 1 || condition.ranks_in(run).empty()) return false;
    ++own_keys;
  }
  return own_keys == 3;
}

// A record made without one of this run's tags must stop applying to it, or the two records would disagree.
std::string with_records_told_apart(const BudgetDocument& document, const Configuration& run) {
  BudgetEditor editor(document);
  for (const Section& section : document.sections) {
    if (!is_record_of(section, run) || section.ranks_in(run).empty()) continue;
    const auto is_new = [&](const auto& tag) {
      return std::none_of(section.conditions.begin(), section.conditions.end(),
                          [&](const Condition& it) { return it.key == tag.first && it.sign != "!="; });
    };
    const auto tag = std::find_if(run.tags.begin(), run.tags.end(), is_new);
    if (tag != run.tags.end()) editor.add_condition(section, {tag->first, "!=", {tag->second}});
  }
  return editor.text();
}

// The conditions of this run's record, which must not reach the records made with tags that this run lacks.
std::string conditions_of_record(const BudgetDocument& document, const Configuration& run) {
  std::set<std::string> exclusions;
  for (const Section& section : document.sections) {
    if (!is_record_of(section, run)) continue;
    for (const Condition& it : section.conditions) {
      if (it.is_about_tag() && it.sign == "=" && run.tags.count(it.key) == 0) {
        exclusions.insert(" " + Condition{it.key, "!=", it.values}.text());
      }
    }
  }
  return run.conditions() + join({exclusions.begin(), exclusions.end()}, "");
}

// Whether it has the form of a recorded row, which goes when its events do.
bool is_row_rule(const Rule& rule) {
  return rule.comparison == Comparison::equal && rule.query.has(Test::at) && !rule.query.has(Test::per) &&
         rule.query.measure() == Measure::count && rule.query.reduction == Reduction::none;
}

class Update {
 public:
  Update(const BudgetDocument& document, const Configuration& run)
      : all_(0, run.ranks - 1), editor_(document), conditions_(conditions_of_record(document, run)) {
    for (const Section& section : document.sections) {
      const NumberSet ranks = section.ranks_in(run);
      serves_other_runs_ |= ranks.empty();
      if (!ranks.empty() && is_record_of(section, run) && (ranks == all_ || mentions(section, "rank")))
        records_[ranks] = &section;
    }
  }

  void revise(const std::vector<RuleInForce>& entries, const Survey& survey) {
    std::map<std::string, NumberSet> overridden;
    for (std::size_t i = 0; i < entries.size(); ++i) {
      const RuleInForce& entry = entries[i];
      const NumberSet ranks = entry.rule.ranks.value_or(all_);
      const std::string key = entry.rule.query.key();
      stated_[key].add(ranks);
      if (survey.holds(i)) continue;
      const RanksByValue limits = new_limits(entry.rule, survey, i);
      const bool is_top = entry.section->conditions.empty();
      if (is_top && (serves_other_runs_ || limits.size() > 1)) {
        overridden[key] = ranks;
        for (const auto& [limit, where] : limits) add(entry.rule, limit, where);
      } else if (limits.size() == 1 && !(is_row_rule(entry.rule) && limits.count(0) != 0)) {
        editor_.set_limit(*entry.written, limits.begin()->first);
      } else {
        editor_.remove(*entry.section, *entry.written);
        for (const auto& [limit, where] : limits) {
          if (limit != 0 || !is_row_rule(entry.rule)) add(entry.rule, limit, where);
        }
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
  // The limits that would make a missed rule hold.
  [[nodiscard]] RanksByValue new_limits(const Rule& rule, const Survey& survey, std::size_t index) const {
    const Tally& tally = survey.tally(index);
    const NumberSet ranks = rule.ranks.value_or(all_);
    const bool hopeless =
        tally.troubled > 0 || !survey.obstacle(index).empty() || (tally.unseen != 0 && !is_row_rule(rule));
    Distribution found = survey.distribution(index);
    if (rule.query.reduction != Reduction::none) found = {{tally.reduced(rule.query.reduction), ranks}};
    if (hopeless || found.empty()) return {{rule.limit, ranks}};
    RanksByValue limits;
    for (const auto& [extent, where] : found)
      limits[rule.comparison == Comparison::at_least ? extent.low : extent.high].add(where);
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
    throw Error(refusal + "no number makes these rules hold; change them by hand\n" +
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
