#pragma once

#include <string>
#include <vector>

#include "budget_file/budget_document.hpp"

// Sections such as [test="solver in.yaml"], whose rules would go unchecked once that test is renamed.

namespace kbudget::detail {

bool has_section_on_test(const BudgetDocument& document);

struct UnknownTest {
  std::string origin;   ///< Of the section.
  std::string problem;  ///< With the nearest known name.
};

/// The names in sections that are none of `known`. A section for other builds or tags than all of `runs` may have any.
std::vector<UnknownTest> find_unknown_tests(const BudgetDocument& document, const std::vector<std::string>& known,
                                            const std::vector<Configuration>& runs);
/// Throws `Error` for the first, if there is one.
void refuse_unknown_tests(const std::vector<UnknownTest>& unknown);

}  // namespace kbudget::detail
