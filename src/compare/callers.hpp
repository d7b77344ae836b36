#pragma once

#include <vector>

#include "check/change.hpp"
#include "compare/line_finder.hpp"

namespace kbudget::detail {

/// A line in a helper changes when a call of that helper is added, so this names the callers of such lines.
void add_callers(std::vector<Change>& changes, const Table& table, const RunSummary& summary, LineFinder& finder);

}  // namespace kbudget::detail
