#include "report/record_sections.hpp"

#include <algorithm>
#include <optional>
#include <set>

#include "core/text.hpp"
#include "report/budget_editor.hpp"

namespace kbudget::detail {
namespace {

std::optional<Configuration> recorded_configuration(const Section& section) {
  Configuration named{"", "", 0, {}};
  for (const Condition& condition : section.conditions) {
    if (condition.sign != "=" || condition.values.size() > 1) continue;
    const std::string& value = condition.values[0];
    if (condition.key == "backend") named.backend = value;
    if (condition.key == "kokkos") named.kokkos_version = value;
    if (condition.key == "ranks") named.ranks = to_integer(value).value_or(0);
    if (condition.is_about_tag()) named.tags[condition.key] = value;
  }
  if (named.backend.empty() || named.kokkos_version.empty() || named.ranks == 0) return std::nullopt;
  return named;
}

}  // namespace

bool is_record_of(const Section& section, const Configuration& run) {
  return recorded_configuration(section) && !section.ranks_in(run).empty();
}

bool serves_another_record(const Section& section, const BudgetDocument& document, const Configuration& run) {
  return std::any_of(document.sections.begin(), document.sections.end(), [&](const Section& other) {
    const std::optional<Configuration> named = recorded_configuration(other);
    return named && other.ranks_in(run).empty() && !section.ranks_in(*named).empty();
  });
}

std::string with_records_told_apart(const BudgetDocument& document, const Configuration& run) {
  BudgetEditor editor(document);
  for (const Section& section : document.sections) {
    if (!is_record_of(section, run)) continue;
    const auto is_new = [&](const auto& tag) {
      return std::none_of(section.conditions.begin(), section.conditions.end(),
                          [&](const Condition& it) { return it.key == tag.first && it.sign != "!="; });
    };
    const auto tag = std::find_if(run.tags.begin(), run.tags.end(), is_new);
    if (tag != run.tags.end()) editor.add_condition(section, {tag->first, "!=", {tag->second}});
  }
  return editor.text();
}

std::string conditions_of_record(const BudgetDocument& document, const Configuration& run) {
  std::set<std::string> exclusions;
  for (const Section& section : document.sections) {
    const auto rules_out = [&](const Condition& it) { return !it.is_about_tag() && it.ranks_in(run).empty(); };
    if (std::any_of(section.conditions.begin(), section.conditions.end(), rules_out)) continue;
    for (const Condition& it : section.conditions) {
      if (it.is_about_tag() && it.sign == "=" && run.tags.count(it.key) == 0) {
        exclusions.insert(" " + Condition{it.key, "!=", it.values}.text());
      }
    }
  }
  return run.conditions() + join({exclusions.begin(), exclusions.end()}, "");
}

}  // namespace kbudget::detail
