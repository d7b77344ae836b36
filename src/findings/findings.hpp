#pragma once

#include <vector>

#include "findings/finding.hpp"
#include "query/query.hpp"

namespace kbudget::detail {

/// The lines that have a problem: the most severe first, and among equals the dearest. With `select`, only lines that
/// have a selected event.
std::vector<Finding> find_problems(const LineIndex& index, const Query* select = nullptr);
std::vector<Finding> find_only_hazards(const LineIndex& index, const Query* select = nullptr);

}  // namespace kbudget::detail
