#include "compare/suite_diff.hpp"

#include <algorithm>
#include <map>

#include "compare/repeated_runs.hpp"
#include "query/selection.hpp"

namespace kbudget::detail {
namespace {

using Tests = std::vector<const SuiteTest*>;

struct Sides {
  Tests before;
  Tests after;
};

// Two single programs are compared whatever they are called, so their cases go by their own names.
std::map<std::string, Sides> tests_by_name(const Suite& before, const Suite& after) {
  const bool are_programs = before.launches == 1 && after.launches == 1;
  std::map<std::string, Sides> by_name;
  const auto sides_of = [&](const SuiteTest& test) -> Sides& {
    return by_name[are_programs ? test.name.substr(test.name.rfind(": ") + 1) : test.name];
  };
  for (const SuiteTest& test : before.tests) sides_of(test).before.push_back(&test);
  for (const SuiteTest& test : after.tests) sides_of(test).after.push_back(&test);
  return by_name;
}

class SuiteComparison {
 public:
  explicit SuiteComparison(const std::optional<Query>& select) : options_(diff_options(select)) {
    if (select) selection_.emplace(*select);
  }

  // Either may be null.
  void add(const std::string& name, const SuiteTest* before, const SuiteTest* after) {
    CountsDiff diff{before == nullptr ? 0 : before->ranks, after == nullptr ? 0 : after->ranks};
    try {
      const std::optional<SummedRuns> first = read(before);
      const std::optional<SummedRuns> second = read(after);
      const auto matters = [](const SuiteTest* test, const std::optional<SummedRuns>& runs) {
        return test != nullptr && (!runs || is_worth_a_result(*test, runs->counts));
      };
      if (!matters(before, first) && !matters(after, second)) return;
      if (first && second) {
        diff = compare_runs(*first, *second);
      } else if (first || second) {
        const bool is_skipped = before != nullptr && after != nullptr;
        diff.ranks_before = diff.ranks_after = std::max(diff.ranks_before, diff.ranks_after);
        diff.other_differences = {std::string("only the ") + (first ? "first" : "second") + " run has this test" +
                                  (is_skipped ? "; the other skipped it" : "")};
      } else {
        diff.ranks_before = diff.ranks_after;
        diff.notes = {{Note::Topic::skipped}};
      }
    } catch (const Error& error) {
      diff.fault = error.what();
    }
    diff.test = name;
    diffs_.push_back(std::move(diff));
  }

  CountsDiffs finish() {
    if (has_read_any_ && selection_) selection_->require_known_names();
    const auto is_skipped = [](const CountsDiff& it) { return it.is_skipped(); };
    if (std::all_of(diffs_.begin(), diffs_.end(), is_skipped)) diffs_.emplace_back().fault = "every test was skipped";
    return std::move(diffs_);
  }

 private:
  std::optional<SummedRuns> read(const SuiteTest* test) {
    if (test == nullptr || test->extent == Extent::skipped_case) return std::nullopt;
    SummedRuns runs = without_repeats(*test);
    runs.counts.for_each_local([](std::int64_t, const Table& table) { table.run.require_trust(); });
    if (selection_) add_to_selection(runs.counts, *selection_);
    has_read_any_ = true;
    return runs;
  }

  [[nodiscard]] CountsDiff compare_runs(const SummedRuns& before, const SummedRuns& after) const {
    CountsDiff diff = compare_with_options(before.counts, after.counts, options_);
    if (before.times != after.times)
      diff.other_differences.push_back("runs: " + std::to_string(before.times) + " -> " + std::to_string(after.times));
    return diff;
  }

  CompareOptions options_;
  std::optional<Selection> selection_;
  bool has_read_any_ = false;
  CountsDiffs diffs_;
};

}  // namespace

CountsDiffs compare_suites(const Suite& before, const Suite& after, const std::optional<Query>& select) {
  SuiteComparison comparison(select);
  for (auto& [name, sides] : tests_by_name(before, after)) {
    const bool is_one_each = sides.before.size() == 1 && sides.after.size() == 1;
    for (const SuiteTest* test : sides.after) {
      const auto partner = std::find_if(sides.before.begin(), sides.before.end(),
                                        [&](const SuiteTest* it) { return is_one_each || it->ranks == test->ranks; });
      comparison.add(test->name, partner == sides.before.end() ? nullptr : *partner, test);
      if (partner != sides.before.end()) sides.before.erase(partner);
    }
    for (const SuiteTest* test : sides.before) comparison.add(test->name, test, nullptr);
  }
  return comparison.finish();
}

}  // namespace kbudget::detail
