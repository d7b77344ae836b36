#include "budget_file/section_notes.hpp"

#include <algorithm>
#include <map>
#include <set>

#include "util/text.hpp"

namespace kbudget::detail {
namespace {

// Values that differ in a digit, such as "mesh1" and "mesh2", were meant to.
bool is_near(const std::string& written, const std::string& given) {
  constexpr std::size_t shortest_with_slips = 4;
  const auto digits = [](std::string text) {
    text.erase(std::remove_if(text.begin(), text.end(), [](char it) { return !is_digit(it); }), text.end());
    return text;
  };
  return lower_case(written) == lower_case(given) ||
         (given.size() >= shortest_with_slips && digits(written) == digits(given) && is_one_edit_apart(written, given));
}

// `used_keys` are those that some section that applies has a condition on.
void note_skipped(const Section& section, const Configuration& run, const std::set<std::string>& used_keys,
                  std::vector<Note>& notes) {
  std::vector<const Condition*> unmet;
  for (const Condition& condition : section.conditions) {
    if (condition.ranks_in(run).empty()) unmet.push_back(&condition);
  }
  if (std::any_of(unmet.begin(), unmet.end(), [](const Condition* it) { return !it->is_about_tag(); })) return;
  for (const Condition* condition : unmet) {
    const auto is_meant = [&](const auto& tag) {
      if (tag.first != condition->key) return is_near(condition->key, tag.first);
      const auto is_near_value = [&](const std::string& value) { return is_near(value, tag.second); };
      return condition->sign == "=" && std::any_of(condition->values.begin(), condition->values.end(), is_near_value);
    };
    const auto meant = std::find_if(run.tags.begin(), run.tags.end(), is_meant);
    if (meant != run.tags.end()) {
      notes.push_back({Note::Topic::tag_near_miss,
                       {section.origin, condition->text(), Condition{meant->first, "=", {meant->second}}.text()}});
    } else if (run.tags.count(condition->key) == 0 && used_keys.count(condition->key) == 0) {
      notes.push_back({Note::Topic::tag_not_given, {section.origin, condition->key}});
    }
  }
}

void note_cancelled_rules(const BudgetDocument& document, const Configuration& run, std::vector<Note>& notes) {
  std::multimap<std::string, const Rule*> general;
  for (const WrittenRule& written : document.sections[0].rules)
    general.emplace(written.rule.query.key(), &written.rule);
  for (auto section = document.sections.begin() + 1; section != document.sections.end() && !general.empty();
       ++section) {
    const NumberSet ranks = section->ranks_in(run);
    std::set<std::string> keys;
    for (const WrittenRule& written : section->rules) {
      if (ranks.empty() || !written.overrides || !keys.insert(written.rule.query.key()).second) continue;
      for (auto [it, end] = general.equal_range(written.rule.query.key()); it != end; ++it) {
        notes.push_back({Note::Topic::cancelled_rule,
                         {it->second->origin + ": " + it->second->text(), written.rule.origin},
                         ranks.size() == run.ranks ? NumberSet() : ranks});
      }
    }
  }
}

}  // namespace

std::vector<Note> notes_on_sections(const BudgetDocument& document, const Configuration& run) {
  std::vector<Note> notes;
  std::set<std::string> named_keys;
  std::set<std::string> used_keys;
  std::vector<const Section*> skipped;
  for (const Section& section : document.sections) {
    const bool applies = !section.ranks_in(run).empty();
    if (!applies) skipped.push_back(&section);
    for (const Condition& condition : section.conditions) {
      named_keys.insert(condition.key);
      if (applies) used_keys.insert(condition.key);
    }
  }
  if (document.record.tests.empty() && !skipped.empty() && skipped.size() + 1 == document.sections.size()) {
    notes.push_back({Note::Topic::no_section_applies, {run.conditions()}});
  }
  for (const Section* section : skipped) note_skipped(*section, run, used_keys, notes);
  for (const auto& [key, value] : run.tags) {
    if (named_keys.count(key) == 0 && document.record.tests.empty())
      notes.push_back({Note::Topic::tag_unused, {Condition{key, "=", {value}}.text()}});
  }
  note_cancelled_rules(document, run, notes);
  return notes;
}

}  // namespace kbudget::detail
