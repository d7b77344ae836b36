#pragma once

#include <cstddef>
#include <string>

#include "output/overview.hpp"

namespace kbudget::detail {

/// The region tree alone. Lines are at most 100 columns wide, here and below.
std::string describe_tree(const Overview& overview, std::size_t top, std::size_t depth);
/// The summary, the heaviest events and the region tree.
std::string describe_overview(const Overview& overview, std::size_t top, std::size_t depth);

/// A line that calls a CPU build one, since its user may think that it has the simulated GPU. Empty for other builds.
std::string describe_cpu_build(const RunInfo& run);

}  // namespace kbudget::detail
