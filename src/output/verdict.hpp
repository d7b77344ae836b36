#pragma once

#include <vector>

#include "check/counts_source.hpp"
#include "kbudget/check.hpp"

namespace kbudget::detail {

/// Collective. Throws `Error` if there is no budget.
Verdict check_ranks(const CountsSource& ranks, const std::vector<Budget>& budgets);

}  // namespace kbudget::detail
