#include "budget_file/suite_check.hpp"

#include <algorithm>

#include "budget_file/missing_tests.hpp"
#include "check/untrustworthy.hpp"
#include "compare/counts_diff.hpp"
#include "compare/event_items.hpp"
#include "model/kokkos_names.hpp"
#include "util/text.hpp"

namespace kbudget::detail {
namespace {

// The runs of one test in one configuration.
struct Repeats {
  Configuration configuration;
  std::vector<HeldCounts> runs;

  [[nodiscard]] std::int64_t times() const { return static_cast<std::int64_t>(runs.size()); }
  [[nodiscard]] HeldCounts sum() const {
    HeldCounts all = runs[0];
    for (std::size_t i = 1; i < runs.size(); ++i) all += runs[i];
    return all;
  }
  [[nodiscard]] bool are_alike() const {
    return std::all_of(runs.begin() + 1, runs.end(),
                       [&](const HeldCounts& it) { return compare_counts(runs[0], it, {}).is_empty(); });
  }
};

bool does_anything(const HeldCounts& run) {
  bool found = false;
  run.for_each_local([&](std::int64_t, const Table& table) {
    found |= std::any_of(table.rows().begin(), table.rows().end(),
                         [](const Row& row) { return !is_implied(row.event) && !items_of(row.event).empty(); });
  });
  return found;
}

// None for what is not to be checked. Throws `Error` if a run cannot be trusted.
std::vector<Repeats> repeats_of(const SuiteTest& test, const BudgetDocument& document, const Tags& tags) {
  std::vector<Repeats> all;
  bool matters = test.extent != Extent::around_cases || document.record.tests.count(test.name) != 0;
  for (HeldCounts& run : test.runs()) {
    run.for_each_local([](std::int64_t, const Table& table) { table.run.require_trust(); });
    matters = matters || does_anything(run);
    const Configuration configuration = Configuration::of(run, tags);
    auto same = std::find_if(all.begin(), all.end(),
                             [&](const Repeats& it) { return it.configuration.is_same_as(configuration); });
    if (same == all.end()) same = all.insert(same, {configuration, {}});
    same->runs.push_back(std::move(run));
  }
  if (!matters) all.clear();
  return all;
}

// How often a case runs depends on how it was started, but a program that runs again is more work.
bool may_repeat(const SuiteTest& test) {
  return test.extent == Extent::test_case || test.extent == Extent::around_cases;
}

// The record has only the sum of a test's runs, so a subset with fewer of them cannot be compared with it.
bool is_part_of_a_sum(const BudgetDocument& document, const SuiteTest& test, const Repeats& repeats,
                      const SuiteRun& run) {
  const auto record = document.record.tests.find(test.name);
  return run.is_subset && record != document.record.tests.end() &&
         repeats.times() < recorded_times(record->second, repeats.configuration);
}

CheckResult check_repeats(const BudgetDocument& document, const SuiteTest& test, const Repeats& repeats,
                          const Tags& tags) {
  const auto record = document.record.tests.find(test.name);
  const bool was_summed =
      record != document.record.tests.end() && recorded_times(record->second, repeats.configuration) > 1;
  if (was_summed || (!may_repeat(test) && record != document.record.tests.end())) {
    return check_against(document, {repeats.sum(), tags, test.name, repeats.times()});
  }
  CheckResult result;
  for (auto run = repeats.runs.begin(); run != repeats.runs.end() && result.holds(); ++run) {
    result = check_against(document, {*run, tags, test.name});
  }
  return result;
}

// A rule about a region says nothing of a test that lacks the region. If all tests do, it is missed once.
void excuse_unknown_names(CheckResults& results, CheckResult& whole, bool is_subset) {
  std::set<std::string> settled;
  const auto key = [](const RuleResult& it) { return it.rule.origin + it.rule.text(); };
  for (const CheckResult& result : results) {
    for (const RuleResult& rule : result.rules) {
      if (rule.unknown_name.empty()) settled.insert(key(rule));
    }
  }
  for (CheckResult& result : results) {
    const auto unknown = std::stable_partition(result.rules.begin(), result.rules.end(),
                                               [](const RuleResult& it) { return it.unknown_name.empty(); });
    for (auto rule = unknown; rule != result.rules.end(); ++rule) {
      if (!settled.insert(key(*rule)).second) continue;
      if (is_subset) {
        whole.notes.push_back({Note::Topic::rule_outside_subset, {rule->rule.origin, rule->unknown_name}});
      } else {
        whole.rules.push_back(*rule);
      }
    }
    result.rules.erase(unknown, result.rules.end());
  }
}

ConfigurationsByTest missing_from(const BudgetDocument& document, const ConfigurationsByTest& reported,
                                  const SuiteRun& run, NewBuild new_build) {
  ConfigurationsByTest missing = find_missing_tests(document.record, reported, run.tags, new_build);
  for (auto it = missing.begin(); it != missing.end();)
    it = document.ignores_test(it->first) ? missing.erase(it) : std::next(it);
  return missing;
}

// A program that is run directly has one number of ranks, though its cases may be recorded with several.
bool may_be_missing(const std::string& test, const ConfigurationsByTest& reported, const SuiteRun& run) {
  return run.is_subset || (run.suite.launches == 1 && run.suite.has_cases && reported.count(test) != 0);
}

}  // namespace

CheckResults check_suite(const BudgetDocument& document, const SuiteRun& run) {
  CheckResults results;
  ConfigurationsByTest reported;
  std::set<std::string> excused;
  std::int64_t left_out = 0;
  for (const SuiteTest& test : run.suite.tests) {
    if (document.ignores_test(test.name)) continue;
    if (test.extent == Extent::skipped_case) {
      if (document.record.tests.count(test.name) != 0)
        results.push_back({test.ranks, {}, {}, {{Note::Topic::skipped}}, {}, test.name});
      excused.insert(test.name);
      continue;
    }
    try {
      for (const Repeats& repeats : repeats_of(test, document, run.tags)) {
        reported[test.name].push_back(repeats.configuration);
        if (is_part_of_a_sum(document, test, repeats, run)) {
          ++left_out;
        } else {
          results.push_back(check_repeats(document, test, repeats, run.tags));
        }
      }
    } catch (const Error& error) {
      results.push_back({test.ranks, {{error.what(), {}}}, {}, {}, {}, test.name});
      excused.insert(test.name);
    }
  }
  CheckResult whole;
  if (results.empty() && excused.empty() && left_out == 0)
    whole.faults = {{"the file ignores every test that reported", {}}};
  excuse_unknown_names(results, whole, run.is_subset);
  for (const auto& [name, configurations] : missing_from(document, reported, run, NewBuild::has_the_shared_tests)) {
    if (may_be_missing(name, reported, run)) {
      ++left_out;
    } else if (excused.count(name) == 0) {
      const std::string origin = document.record.tests.at(name).origin;
      results.push_back({configurations[0].ranks, {}, {}, {}, {{RecordResult::Status::not_reported, origin}}, name});
    }
  }
  if (left_out > 0) whole.notes.push_back({Note::Topic::subset, {count_of(left_out, "recorded test")}});
  if (!whole.holds() || !whole.notes.empty()) results.push_back(std::move(whole));
  std::stable_sort(results.begin(), results.end(), [](const auto& a, const auto& b) { return a.test < b.test; });
  return results;
}

std::vector<RecordUpdate> record_suite(BudgetUpdate& update, const BudgetDocument& document, const SuiteRun& run) {
  std::vector<RecordUpdate> updates;
  std::set<std::string> skipped;
  ConfigurationsByTest reported;
  for (const SuiteTest& test : run.suite.tests) {
    if (test.extent == Extent::skipped_case) skipped.insert(test.name);
    if (document.ignores_test(test.name) || test.extent == Extent::skipped_case) continue;
    std::vector<Repeats> all;
    try {
      all = repeats_of(test, document, run.tags);
    } catch (const Error& error) {
      throw Untrustworthy(printable(document.name) + " was not updated: test " + quote(test.name) + ": " +
                          error.what() + "; if that is meant, add the line: ignore tests \"REGEX\"");
    }
    for (const Repeats& repeats : all) {
      reported[test.name].push_back(repeats.configuration);
      if (is_part_of_a_sum(document, test, repeats, run)) continue;
      updates.push_back(may_repeat(test) && repeats.are_alike()
                            ? update.record({repeats.runs[0], run.tags, test.name})
                            : update.record({repeats.sum(), run.tags, test.name, repeats.times()}));
    }
  }
  const ConfigurationsByTest missing = missing_from(document, reported, run, NewBuild::has_any_tests);
  for (const auto& entry : document.record.tests) {
    const std::string& name = entry.first;
    const bool is_obsolete = name.empty() || document.ignores_test(name);
    if (!is_obsolete && (missing.count(name) == 0 || skipped.count(name) != 0 || may_be_missing(name, reported, run)))
      continue;
    const auto is_gone = [&](const Configuration& recorded) {
      const auto is_it = [&](const Configuration& it) { return it.is_same_as(recorded); };
      return is_obsolete || std::any_of(missing.at(name).begin(), missing.at(name).end(), is_it);
    };
    if (std::optional<RecordUpdate> removal = update.forget(name, is_gone)) updates.push_back(std::move(*removal));
  }
  return updates;
}

}  // namespace kbudget::detail
