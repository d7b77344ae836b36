#pragma once

#include <cstddef>
#include <string>
#include <vector>

#include "check/counts_source.hpp"
#include "findings/finding.hpp"

namespace kbudget::detail {

constexpr std::size_t usual_top_findings = 5;

/// The part headed "Findings", with the first `top` of them. It is one line if there are none. `select` may be null.
std::string describe_findings(const LineIndex& index, const Query* select, std::size_t top);
/// The same without its heading and notes.
std::string list_findings(const std::vector<Finding>& findings, const LineIndex& index, std::size_t top);

/// "... and 3 more; --top 8 lists them all".
std::string describe_unlisted(std::size_t listed, std::size_t all);

/// "200 times on ranks 0-1".
std::string describe_frequency(const Problem& problem, const LineIndex& index);
/// "400 fences, 1.5 MiB, 2.1 ms", or "" for a line that costs none of these.
std::string describe(const LineCost& cost);
/// What this run or the selector could not show and how to see it, or "".
std::string describe_blind_spots(const LineIndex& index, const Query* select);

/// The hazards of a run whose counts cannot be trusted, or "". Those are found without Kokkos' callbacks.
std::string describe_hazards_despite_faults(const CountsSource& ranks);

}  // namespace kbudget::detail
