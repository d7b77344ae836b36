#include "budget_file/test_sections.hpp"

#include <algorithm>

#include "kbudget/error.hpp"
#include "util/text.hpp"

namespace kbudget::detail {
namespace {

// The number of ranks is the test's own matter, and a tag named "test" is the user's.
bool is_for_build_of(const Section& section, const Configuration& run) {
  return run.tags.count("test") == 0 &&
         std::all_of(section.conditions.begin(), section.conditions.end(), [&](const Condition& it) {
           return it.key == "test" || it.key == "ranks" || it.key == "rank" || !it.ranks_in(run).empty();
         });
}

// After "!=" an unknown name only makes the section apply to more, which is safe unless it cancels rules.
std::vector<std::string> names_that_matter(const Section& section) {
  const bool overrides =
      std::any_of(section.rules.begin(), section.rules.end(), [](const WrittenRule& it) { return it.overrides; });
  std::vector<std::string> names;
  for (const Condition& it : section.conditions) {
    if (it.key == "test" && (it.sign == "=" || (it.sign == "!=" && overrides)))
      names.insert(names.end(), it.values.begin(), it.values.end());
  }
  return names;
}

}  // namespace

bool has_section_on_test(const BudgetDocument& document) {
  return std::any_of(document.sections.begin(), document.sections.end(), [](const Section& section) {
    return std::any_of(section.conditions.begin(), section.conditions.end(),
                       [](const Condition& it) { return it.key == "test"; });
  });
}

std::vector<UnknownTest> find_unknown_tests(const BudgetDocument& document, const std::vector<std::string>& known,
                                            const std::vector<Configuration>& runs) {
  std::vector<UnknownTest> unknown;
  for (const Section& section : document.sections) {
    for (const std::string& name : names_that_matter(section)) {
      if (std::count(known.begin(), known.end(), name) != 0 ||
          std::none_of(runs.begin(), runs.end(), [&](const auto& run) { return is_for_build_of(section, run); })) {
        continue;
      }
      unknown.push_back({section.origin, "no test is named " + quote(name) +
                                             (known.empty() ? ", since the file is about one whole program"
                                                            : "; the nearest name is " + quote(nearest(name, known)))});
    }
  }
  return unknown;
}

void refuse_unknown_tests(const std::vector<UnknownTest>& unknown) {
  if (!unknown.empty()) throw Error(unknown[0].origin + ": " + unknown[0].problem);
}

}  // namespace kbudget::detail
