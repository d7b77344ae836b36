#include <array>
#include <cctype>

#include "findings/problems.hpp"
#include "util/text.hpp"

namespace kbudget::detail {
namespace {

struct HazardSort {
  HazardKind hazard;
  ProblemKind problem;
  FilterKind filter;
};

constexpr std::array<HazardSort, 3> hazard_sorts = {
    {{HazardKind::wrong_side, ProblemKind::wrong_side, FilterKind::wrong_side},
     {HazardKind::race, ProblemKind::race, FilterKind::races},
     {HazardKind::stale, ProblemKind::stale, FilterKind::stale}}};

std::string sentence(std::string text) {
  text[0] = static_cast<char>(std::toupper(static_cast<unsigned char>(text[0])));
  return text + ".";
}

}  // namespace

void find_hazards(Diagnosis& line) {
  for (const HazardSort& sort : hazard_sorts) {
    const Shares hazards = line.shares([&](const Event& it) { return it.hazard && it.hazard->kind == sort.hazard; });
    if (hazards.empty()) continue;
    const RowShare& largest = hazards.largest();
    const Event& event = *largest.event;
    Problem& problem = line.report(sort.problem, hazards);
    problem.other_line = largest.earlier_line;
    const HazardText text =
        describe(*event.hazard, event.label, event.space, "",
                 largest.earlier_line ? line.index().lines()[*largest.earlier_line].blamed.place : "");
    problem.what = sentence(text.subject + ": " + text.use + " " + text.cause);
    if (const std::int64_t others = problem.times - largest.count; others > 0) {
      problem.what += " In " + std::to_string(others) + " of the cases the View, the region or the other use differs.";
    }
    problem.fix = sentence(text.fix);
    problem.rule =
        line.rule_against(with_shared_label(Query{SelectorKind::hazards}.with({sort.filter}), hazards), hazards);
  }
}

}  // namespace kbudget::detail
