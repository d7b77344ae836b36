#pragma once

#include <string>

#include "core/judge.hpp"

namespace kbudget::detail {

/// One test case for each rule, or one error if nothing can be trusted.
std::string to_junit(const Judgement& judgement, const std::string& budget_name);

/// A table for a pull request, with what was missed first.
std::string to_markdown(const Judgement& judgement, const std::string& budget_name);

/// "2 of 31 budgets missed".
std::string headline(const Judgement& judgement);

}  // namespace kbudget::detail
