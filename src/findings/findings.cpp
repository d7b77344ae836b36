#include "findings/findings.hpp"

#include <algorithm>
#include <tuple>

#include "findings/problems.hpp"

namespace kbudget::detail {
namespace {

// In fences. A GPU's bus moves about this many bytes in the time of one, and an allocation takes that of several. Times
// that were measured on a CPU would say little about a GPU.
double weight_of(const LineCost& cost) {
  constexpr double bytes_per_fence = 128 * 1024;
  constexpr double fences_per_allocation = 4;
  return static_cast<double>(cost.fences + cost.copies + cost.mpi_calls) +
         (static_cast<double>(cost.bytes) / bytes_per_fence) +
         (static_cast<double>(cost.allocations) * fences_per_allocation);
}

std::vector<Finding> find_with(std::initializer_list<void (*)(Diagnosis&)> finders, const LineIndex& index,
                               const Query* select) {
  Matcher matcher(index.run().table());
  std::vector<Finding> findings;
  for (LineNumber line = 0; line < index.lines().size(); ++line) {
    const std::vector<RowShare>& shares = index.lines()[line].shares;
    if (select != nullptr && std::none_of(shares.begin(), shares.end(),
                                          [&](const RowShare& it) { return matcher.selects(*select, it.row); })) {
      continue;
    }
    Diagnosis diagnosis(index, matcher, line);
    for (const auto find : finders) find(diagnosis);
    Finding finding = std::move(diagnosis).finding();
    if (!finding.problems.empty()) findings.push_back(std::move(finding));
  }
  const auto urgency = [&](const Finding& it) {
    const Problem& first = it.problems.front();
    const Severity severity = first.traits().severity;
    return std::tuple(severity, severity == Severity::cost ? 0 : -first.times, -weight_of(index.lines()[it.line].cost));
  };
  std::stable_sort(findings.begin(), findings.end(),
                   [&](const Finding& a, const Finding& b) { return urgency(a) < urgency(b); });
  return findings;
}

}  // namespace

std::vector<Finding> find_problems(const LineIndex& index, const Query* select) {
  return find_with({find_hazards, find_waste, find_unfenced_sends, find_open_regions, find_fence_problems,
                    find_repeated_allocations, find_copy_problems},
                   index, select);
}

std::vector<Finding> find_only_hazards(const LineIndex& index, const Query* select) {
  return find_with({find_hazards}, index, select);
}

}  // namespace kbudget::detail
