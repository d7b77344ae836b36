#pragma once

#include "check/check_result.hpp"
#include "compare/counts_diff.hpp"
#include "output/page_html.hpp"

namespace kbudget::detail {

// Results as the page shows them.

PageVerdict page_verdict(const CheckResults& results);
PageTest page_test(const CheckResult& result);
PageTest page_test(const CountsDiff& diff);

}  // namespace kbudget::detail
