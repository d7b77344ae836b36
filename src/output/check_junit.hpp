#pragma once

#include <string>

#include "check/check_result.hpp"

namespace kbudget::detail {

/// One test suite for each result. It has a test case for the record and for each rule, or one error if nothing can be
/// trusted.
std::string to_junit(const CheckResults& results, const std::string& budget_name);

}  // namespace kbudget::detail
