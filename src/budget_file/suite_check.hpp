#pragma once

#include <vector>

#include "budget_file/budget_update.hpp"
#include "check/suite.hpp"

namespace kbudget::detail {

struct SuiteRun {
  const Suite& suite;
  Tags tags;
  bool is_subset = false;  ///< Whether recorded tests may be missing.
};

/// A result for each test, in the order of their names. What is wrong with one test is its own result. Throws
/// `Error` if a section names a test that there is not; so does the next.
CheckResults check_suite(const BudgetDocument& document, const SuiteRun& run);

/// Records each test, and forgets those that are missing. Throws `Untrustworthy` if any cannot be trusted.
std::vector<RecordUpdate> record_suite(BudgetUpdate& update, const BudgetDocument& document, const SuiteRun& run);

}  // namespace kbudget::detail
