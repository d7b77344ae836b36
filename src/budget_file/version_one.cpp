#include "budget_file/version_one.hpp"

#include <algorithm>
#include <set>

#include "budget_file/rules_text.hpp"

namespace kbudget::detail {

BudgetDocument converted_from_version_one(const BudgetDocument& old) {
  const std::set<std::string> general_keys = old.sections[0].selector_keys();
  std::vector<TextEdit> edits = {{old.sections[0].header, "kbudget 2"}};
  const auto put_before = [&](Excerpt part, const char* word) { edits.push_back({{part.begin, part.begin}, word}); };
  for (auto section = old.sections.begin() + 1; section != old.sections.end(); ++section) {
    if (!section->is_inherited && configuration_named(section->conditions)) put_before(section->header, "inherited ");
    for (const WrittenRule& written : section->rules) {
      if (!written.overrides && general_keys.count(written.rule.query.key()) != 0)
        put_before(written.whole, "override ");
    }
  }
  BudgetDocument document = BudgetDocument::parse_as_written(edited(old.text, edits), old.name);
  // The others cancel nothing, but two of them that disagree are an error too.
  for (auto section = document.sections.begin() + 1; section != document.sections.end(); ++section) {
    for (WrittenRule& written : section->rules) written.overrides = true;
  }
  document.is_about_whole_programs = true;
  return document;
}

bool has_form_of_recorded_row(const Rule& rule) {
  const Query& query = rule.query;
  return rule.comparison == Comparison::equal && rule.limit > 0 && query.has(FilterKind::at) &&
         !query.has(FilterKind::per) &&
         (query.has(FilterKind::named) || query.has(FilterKind::like) || query.has(FilterKind::views)) &&
         query.measure() == Measure::count && query.reduction == Reduction::none;
}

bool has_form_of_recorded_total(const Rule& rule) {
  const auto totals = {"copies()",         "copies().cross_space()",
                       "fills()",          "fences()",
                       "fences().user()",  "kernels()",
                       "kernels().user()", R"(allocations().except(allocations().implied().matching("[Ss]cratch")))",
                       "regions()",        "marks()",
                       "mpi_calls()"};
  return rule.comparison == Comparison::equal && std::count(totals.begin(), totals.end(), rule.query.text()) != 0;
}

}  // namespace kbudget::detail
