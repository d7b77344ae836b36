#include "output/findings_json.hpp"

namespace kbudget::detail {
namespace {

Json place_to_json(const BlamedLine& blamed) {
  Json out = {{"place", blamed.place}};
  if (!blamed.file.empty()) out.update({{"file", to_unicode(blamed.file)}, {"line", blamed.line}});
  if (!blamed.via.empty()) out["via"] = blamed.via;
  return out;
}

Json problem_to_json(const Problem& problem, const LineIndex& index) {
  Json out = {{"kind", problem.traits().name},
              {"severity", severities[problem.traits().severity].name},
              {"times", problem.times},
              {"ranks", json_of(problem.ranks)},
              {"what", problem.what},
              {"fix", problem.fix},
              {"rule", problem.rule.empty() ? Json() : Json(problem.rule)}};
  if (problem.other_line) out["other"] = place_to_json(index.lines()[*problem.other_line].blamed);
  return out;
}

}  // namespace

Json finding_to_json(const Finding& finding, const LineIndex& index) {
  const auto& [blamed, shares, cost] = index.lines()[finding.line];
  Json out = place_to_json(blamed);
  out["cost"] = json_of(cost);
  if (index.run().table().run.timing == Timing::off) out["cost"].erase("time_ns");
  for (const Problem& problem : finding.problems) out["problems"].push_back(problem_to_json(problem, index));
  return out;
}

}  // namespace kbudget::detail
