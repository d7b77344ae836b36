#pragma once

#include <string>

#include "compare/counts_diff.hpp"

namespace kbudget::detail {

/// Each line is ended.
std::string describe(const CountsDiff& diff);

}  // namespace kbudget::detail
