#pragma once

#include "check/check_result.hpp"
#include "compare/counts_diff.hpp"
#include "output/shown_tests.hpp"
#include "page/page_html.hpp"

namespace kbudget::detail {

// Results as the page shows them.

PageVerdict page_verdict(const CheckResults& results);
PageTest page_test(const CheckResult& result);

PageVerdict page_verdict(const CountsDiffs& diffs);
PageTest page_test(const CountsDiff& diff);

/// A lone program is a test with no name. `failure` is that of the command, or "".
PageVerdict page_verdict(const std::vector<ShownTest>& tests, const std::string& failure);
PageTest page_test(const ShownTest& test);

}  // namespace kbudget::detail
