#pragma once

#include <vector>

#include "check/change.hpp"
#include "compare/expectation.hpp"

namespace kbudget::detail {

/// Groups the failing rows of one rank by the call that caused them. The changes have no ranks yet.
std::vector<Change> find_causes(const Table& table, const Expectation& expected, const RowDifferences& differences,
                                LineFinder& finder);

}  // namespace kbudget::detail
