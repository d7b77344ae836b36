#pragma once

#include <cstddef>
#include <string>
#include <vector>

#include "check/counts_source.hpp"
#include "findings/findings.hpp"

namespace kbudget::detail {

constexpr std::size_t usual_top_findings = 5;

/// Which findings a text lists.
struct FindingsShown {
  std::size_t top = usual_top_findings;
  bool with_minor = false;

  [[nodiscard]] std::vector<Finding> of(const Findings& findings) const;
};

/// The part headed "Findings". It is one line if there are none. `select` may be null.
std::string describe_findings(const LineIndex& index, const Query* select, const FindingsShown& shown);
/// The same without its heading and notes.
std::string list_findings(const std::vector<Finding>& findings, const LineIndex& index, std::size_t top);

/// "3 findings too small to matter, an estimated 40 us in all", or "" for none.
std::string describe_minor(std::int64_t count, double saving_ns);
double saving_ns_of(const std::vector<Finding>& findings);
/// "2 findings ignored by comments", or "" for none.
std::string describe_ignored(std::int64_t count, bool has_hazard);
bool has_hazard(const std::vector<IgnoredFinding>& ignored);

/// The findings that a list leaves out.
struct LeftOut {
  std::size_t minor = 0;
  double minor_saving_ns = 0;
  std::size_t ignored = 0;
  bool ignores_hazard = false;
};
/// The notes below a list of findings, or "".
std::string describe_notes(const LeftOut& left_out, const CommentUse& comments);

/// "... and 3 more; --top 8 lists them all".
std::string describe_unlisted(std::size_t listed, std::size_t all);

/// "200 times on ranks 0-1".
std::string describe_frequency(const Problem& problem, const LineIndex& index);
/// "an estimated 2.4 ms on a GPU, in the steps (400 fences, 1.5 MiB)", or "" unless it is about a cost.
std::string describe_cost(const Finding& finding);
/// What this run or the selector could not show and how to see it, or "".
std::string describe_blind_spots(const LineIndex& index, const Query* select);

/// The hazards of a run whose counts cannot be trusted, or "". Those are found without Kokkos' callbacks.
std::string describe_hazards_despite_faults(const CountsSource& ranks);

}  // namespace kbudget::detail
