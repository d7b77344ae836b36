#include <cctype>

#include "findings/problems.hpp"
#include "util/text.hpp"

namespace kbudget::detail {
namespace {

std::string sentence(std::string text) {
  text[0] = static_cast<char>(std::toupper(static_cast<unsigned char>(text[0])));
  return text + ".";
}

}  // namespace

void find_hazards(Diagnosis& line) {
  for (const HazardTraits& kind : hazard_kinds) {
    if (kind.key == HazardKind::none) continue;
    const Shares hazards = line.shares([&](const Event& it) { return it.hazard && it.hazard->kind == kind.key; });
    if (hazards.empty()) continue;
    const RowShare& largest = hazards.largest();
    const Event& event = *largest.event;
    Problem& problem = line.report(enumerator_for<ProblemKind>(kind.key), hazards);
    problem.other_line = largest.hazard.earlier;
    const HazardText text = line.index().describe_hazard(event, line.line(), largest.hazard);
    if (hazard_forms[event.hazard->form].is_within_kernel) {
      problem.title += " within " + describe_user(event.hazard->use) + " from " +
                       line.index().lines()[largest.hazard.launch].blamed.place;
      problem.what = sentence(text.use + ", " + text.cause);
    } else {
      problem.what = sentence(text.subject + ": " + text.use + " " + text.cause);
    }
    if (const std::int64_t others = problem.times - largest.count; others > 0) {
      problem.what += " In " + std::to_string(others) + " of the cases the View, the region or the other use differs.";
    }
    problem.fix = sentence(text.fix);
    const Query of_this_kind = Query{SelectorKind::hazards}.with({enumerator_for<FilterKind>(kind.key)});
    problem.rule = line.rule_against(with_shared_label(of_this_kind, hazards), hazards);
  }
}

}  // namespace kbudget::detail
