#pragma once

#include <cstddef>
#include <optional>
#include <string>

#include "kbudget/counts.hpp"
#include "kbudget/selector.hpp"

namespace kbudget {

struct ReportOptions {
  /// Reports only these events.
  std::optional<Selector> select;
  /// How many of the heaviest events, and of the regions inside each region, are listed.
  std::size_t top = 10;
  /// How many levels of regions are listed.
  std::size_t depth = 8;
};

/// A summary, the heaviest events with their source lines, and the region tree, in 100 columns.
/// Throws `Error` if the counts cannot be trusted.
[[nodiscard]] std::string report(const Counts& counts, const ReportOptions& options = {});

}  // namespace kbudget
