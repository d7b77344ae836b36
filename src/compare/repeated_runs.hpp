#pragma once

#include <vector>

#include "check/suite.hpp"
#include "compare/expectation.hpp"

namespace kbudget::detail {

/// The fewest of a test's runs that stand for all: one run of a case, or else one round, if the others pass when they
/// are compared with it. Otherwise all.
SummedRuns without_repeats(const SuiteTest& test, const std::vector<CountedRun>& runs, const CompareOptions& options);
/// The same for all its runs, compared as `kbudget diff` would. Throws `Error` if one cannot be read.
SummedRuns without_repeats(const SuiteTest& test);

/// False for what lies around the cases of a program, if the program itself does nothing there.
bool is_worth_a_result(const SuiteTest& test, const CountsSource& run);

}  // namespace kbudget::detail
