#pragma once

#include <string>

#include "query/query.hpp"

namespace kbudget::detail {

/// Why no event of any program could be selected, or "". It looks for such an event among made-up ones, and takes what
/// it cannot decide, such as two regular expressions, to be possible.
std::string find_contradiction(const Query& query);

}  // namespace kbudget::detail
