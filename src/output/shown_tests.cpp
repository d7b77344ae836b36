#include "output/shown_tests.hpp"

#include <algorithm>
#include <tuple>

#include "findings/findings.hpp"
#include "output/check_text.hpp"
#include "output/findings_text.hpp"
#include "util/columns.hpp"
#include "util/text.hpp"

namespace kbudget::detail {
namespace {

using Tests = std::vector<const ShownTest*>;

std::string title_of(const ShownTest& test) {
  return describe_test(test.name, test.ranks) +
         (test.times > 1 ? ", " + count_of(test.times, "run") + " together" : "");
}

// A hazard or a fault is never cut off.
std::string describe_each(const Tests& tests, std::size_t top) {
  constexpr std::size_t most_with_costs = 10;
  std::string out;
  std::size_t with_costs = 0;
  for (const ShownTest* test : tests) {
    if (!test->fault.empty()) out += title_of(*test) + " cannot be trusted: " + printable(test->fault) + "\n\n";
    if (!test->overview || test->findings == 0) continue;
    if (!test->has_hazards() && ++with_costs > std::max(top, most_with_costs)) continue;
    const LineIndex index(test->overview->run());
    out += "Findings in " + title_of(*test) + "\n" +
           list_findings(find_problems(index, test->overview->selected()), index, top) + "\n";
  }
  return out;
}

std::string tabulate_tests(const Tests& tests, std::size_t top) {
  constexpr std::size_t most_tests = 50;
  constexpr std::size_t widest = 100;
  const std::size_t listed = std::min(tests.size(), std::max(top, most_tests));
  Columns columns("lrrrrrr");
  columns.add({"test (all ranks)", "ranks", "findings", "copies", "fences", "kernels", "allocs"});
  for (std::size_t i = 0; i < listed; ++i) {
    const ShownTest& test = *tests[i];
    std::vector<std::string> cells = {printable(test.name), std::to_string(test.ranks),
                                      test.fault.empty() ? "skipped" : "unknown"};
    if (test.overview) cells.back() = std::to_string(test.findings);
    for (const Figure figure : {copies_figure, fences_figure, kernels_figure, allocations_figure})
      cells.push_back(test.overview ? std::to_string(test.overview->region(top_level).inclusive[figure].total()) : "");
    columns.add(std::move(cells));
  }
  if (listed < tests.size()) columns.add_note(describe_unlisted(listed, tests.size()));
  return columns.text(0, widest);
}

std::string describe_shared_blind_spots(const Tests& tests) {
  TestsByNote by_note;
  for (const ShownTest* test : tests) {
    if (!test->blind_spots.empty()) by_note[test->blind_spots].push_back(test->name);
  }
  return describe_shared_notes(by_note);
}

}  // namespace

void ShownTest::take(Overview of_run) {
  const Overview& own = overview.emplace(std::move(of_run));
  const LineIndex index(own.run());
  const std::vector<Finding> found = find_problems(index, own.selected());
  findings = static_cast<std::int64_t>(found.size());
  if (!found.empty()) gravest = found[0].problems[0].traits().severity;
  blind_spots = describe_blind_spots(index, own.selected());
}

std::string headline(const std::vector<ShownTest>& tests) {
  std::vector<std::string> parts;
  const auto add = [&](const char* words, const auto& is_one) {
    if (const auto count = std::count_if(tests.begin(), tests.end(), is_one); count > 0)
      parts.push_back(std::to_string(count) + words);
  };
  add(" with hazards", [](const ShownTest& it) { return it.has_hazards(); });
  add(" that cannot be trusted", [](const ShownTest& it) { return !it.fault.empty(); });
  add(" with advice", [](const ShownTest& it) { return it.findings > 0 && !it.has_hazards(); });
  add(" with no findings", [](const ShownTest& it) { return it.overview && it.findings == 0; });
  add(" skipped", [](const ShownTest& it) { return !it.overview && it.fault.empty(); });
  return count_of(static_cast<std::int64_t>(tests.size()), "test") + ": " + join(parts, ", ");
}

std::string describe_tests(const std::vector<ShownTest>& tests, std::size_t top) {
  Tests in_order(tests.size());
  std::transform(tests.begin(), tests.end(), in_order.begin(), [](const ShownTest& it) { return &it; });
  const auto urgency = [](const ShownTest* it) {
    return std::tuple(!it->has_hazards(), it->fault.empty(), it->gravest, it->findings == 0);
  };
  std::stable_sort(in_order.begin(), in_order.end(),
                   [&](const ShownTest* a, const ShownTest* b) { return urgency(a) < urgency(b); });
  return describe_each(in_order, top) + tabulate_tests(in_order, top) + describe_shared_blind_spots(in_order) +
         headline(tests) + "\n";
}

}  // namespace kbudget::detail
