#include "output/shown_tests.hpp"

#include <algorithm>
#include <map>
#include <set>
#include <tuple>

#include "output/check_text.hpp"
#include "util/columns.hpp"
#include "util/text.hpp"

namespace kbudget::detail {
namespace {

using Tests = std::vector<const ShownTest*>;

std::string title_of(const ShownTest& test) {
  return describe_test(test.name, test.ranks) +
         (test.times > 1 ? ", " + count_of(test.times, "run") + " together" : "");
}

/// The findings of a suite, each under the first test that has it.
class SuiteFindings {
 public:
  explicit SuiteFindings(const FindingsShown& shown) : shown_(shown) {}

  // A hazard is never cut off.
  std::string describe_new(const ShownTest& test, const Overview& overview) {
    constexpr std::size_t most_with_costs = 10;
    const LineIndex index(overview.run());
    const Findings findings = find_problems(index, overview.selected());
    const auto name_of = [&](const Finding& it) {
      const BlamedLine& line = index.lines()[it.line].blamed;
      return Name(line.file.empty() ? test.name : line.file, line.place, it.first().kind);
    };
    comments_.add(findings.comments);
    ignores_hazard_ |= has_hazard(findings.ignored);
    for (const IgnoredFinding& it : findings.ignored) ignored_.insert(name_of(it.finding));
    for (const Finding& it : findings.minor) minor_ns_[name_of(it)] += it.first().saving_ns;
    std::vector<Finding> fresh = shown_.of(findings);
    fresh.erase(
        std::remove_if(fresh.begin(), fresh.end(), [&](const Finding& it) { return told_.count(name_of(it)) != 0; }),
        fresh.end());
    if (fresh.empty()) return "";
    if (fresh.front().severity() != Severity::error && ++with_costs_ > std::max(shown_.top, most_with_costs)) return "";
    for (std::size_t i = 0; i < std::min(fresh.size(), shown_.top); ++i) told_.insert(name_of(fresh[i]));
    return "Findings in " + title_of(test) + "\n" + list_findings(fresh, index, shown_.top) + "\n";
  }

  [[nodiscard]] std::string notes() const {
    LeftOut left_out{0, 0, ignored_.size(), ignores_hazard_};
    for (const auto& [name, saving_ns] : minor_ns_) {
      if (shown_.with_minor || told_.count(name) != 0) continue;
      ++left_out.minor;
      left_out.minor_saving_ns += saving_ns;
    }
    return describe_notes(left_out, comments_);
  }

 private:
  using Name = std::tuple<std::string, std::string, ProblemKind>;

  FindingsShown shown_;
  std::set<Name> told_;
  std::set<Name> ignored_;
  std::map<Name, double> minor_ns_;
  CommentUse comments_;
  std::size_t with_costs_ = 0;
  bool ignores_hazard_ = false;
};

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

void ShownTest::take(Overview of_run, const FindingsShown& shown) {
  const Overview& own = overview.emplace(std::move(of_run));
  const LineIndex index(own.run());
  const std::vector<Finding> found = shown.of(find_problems(index, own.selected()));
  has_failed = own.merged().run.test_failed;
  findings = static_cast<std::int64_t>(found.size());
  if (!found.empty()) gravest = found[0].severity();
  blind_spots = describe_blind_spots(index, own.selected());
}

std::string headline(const std::vector<ShownTest>& tests) {
  std::vector<std::string> parts;
  const auto add = [&](const char* words, const auto& is_one) {
    if (const auto count = std::count_if(tests.begin(), tests.end(), is_one); count > 0)
      parts.push_back(std::to_string(count) + words);
  };
  add(" failed", [](const ShownTest& it) { return it.has_failed; });
  add(" with hazards", [](const ShownTest& it) { return it.has_hazards(); });
  add(" that cannot be trusted", [](const ShownTest& it) { return !it.fault.empty(); });
  add(" with advice", [](const ShownTest& it) { return it.findings > 0 && !it.has_hazards(); });
  add(" with no findings", [](const ShownTest& it) { return it.overview && it.findings == 0 && !it.has_failed; });
  add(" skipped", [](const ShownTest& it) { return !it.overview && it.fault.empty(); });
  return count_of(static_cast<std::int64_t>(tests.size()), "test") + ": " + join(parts, ", ");
}

std::string describe_tests(const std::vector<ShownTest>& tests, const FindingsShown& shown) {
  Tests in_order(tests.size());
  std::transform(tests.begin(), tests.end(), in_order.begin(), [](const ShownTest& it) { return &it; });
  const auto urgency = [](const ShownTest* it) {
    return std::tuple(!it->has_hazards(), it->fault.empty(), it->gravest, it->findings == 0);
  };
  std::stable_sort(in_order.begin(), in_order.end(),
                   [&](const ShownTest* a, const ShownTest* b) { return urgency(a) < urgency(b); });
  SuiteFindings findings(shown);
  std::string out;
  for (const ShownTest* test : in_order) {
    if (!test->fault.empty()) out += title_of(*test) + " cannot be trusted: " + printable(test->fault) + "\n\n";
    if (test->overview) out += findings.describe_new(*test, *test->overview);
  }
  return out + tabulate_tests(in_order, shown.top) + findings.notes() + describe_shared_blind_spots(in_order) +
         headline(tests) + "\n";
}

}  // namespace kbudget::detail
