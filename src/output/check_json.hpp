#pragma once

#include <string>

#include "check/check_result.hpp"
#include "compare/counts_diff.hpp"

namespace kbudget::detail {

std::string to_json(const CheckResults& results, const std::string& budget_name);
std::string to_json(const CountsDiffs& diffs);

}  // namespace kbudget::detail
