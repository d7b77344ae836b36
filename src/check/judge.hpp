#pragma once

#include <vector>

#include "check/check_result.hpp"
#include "check/counts_source.hpp"

namespace kbudget::detail {

/// Collective. All processes get the same result. `also` sees each local table, which spares it another pass over them.
CheckResult judge(const CountsSource& ranks, const std::vector<Rule>& rules, const AlikeVisitor& also = {});

}  // namespace kbudget::detail
