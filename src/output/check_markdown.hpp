#pragma once

#include <string>

#include "check/check_result.hpp"

namespace kbudget::detail {

/// A table for a pull request, with what was missed first. It stays under 1 MiB, and counts what it leaves out.
std::string to_markdown(const CheckResults& results, const std::string& budget_name);

}  // namespace kbudget::detail
