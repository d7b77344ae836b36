#pragma once

#include <string>

#include "check/explanation.hpp"
#include "query/query.hpp"

namespace kbudget::detail {

/// Indented lines. `query` is that of the rule that is explained.
std::string describe(const Explanation& explanation, const Query& query);

}  // namespace kbudget::detail
