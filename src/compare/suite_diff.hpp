#pragma once

#include <optional>

#include "check/suite.hpp"
#include "compare/counts_diff.hpp"

namespace kbudget::detail {

/// Compares each test with the one of its name, in the order of the names. What is wrong with one test is its own
/// result. Throws `Error` if `select` names what no test has.
CountsDiffs compare_suites(const Suite& before, const Suite& after, const std::optional<Query>& select);

}  // namespace kbudget::detail
