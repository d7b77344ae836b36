// The stages of `kbudget check`: parse, run, load, evaluate, write.

#include <iostream>

#include "budget_file/suite_check.hpp"
#include "check/judge.hpp"
#include "cli/commands.hpp"
#include "cli/shown_reports.hpp"
#include "output/findings_text.hpp"
#include "output/profile_text.hpp"
#include "output/update_text.hpp"
#include "run_files/json_values.hpp"
#include "run_files/suite_reports.hpp"
#include "util/text.hpp"

namespace kbudget::detail {
namespace {

// Either the reports of one program, or those of a suite.
struct Reported {
  std::optional<ReportSet> program;
  Suite suite;
  std::string failure;  ///< Of the suite's command.
};

RunOptions run_options_for(const Gate& gate, RunOptions options) {
  options.mpi_calls = gate.recording.mpi_calls;
  options.counts_cases = gate.counts_cases();
  options.steps = gate.step_names();
  return options;
}

Reported load(const Gate& gate, const FinishedRun& run, const std::vector<std::string>& command) {
  try {
    if (gate.may_take_as_suite() && (gate.counts_cases() || !command.empty())) {
      Suite suite = find_suite(run.folder, run.job);
      if (gate.takes_as_suite(suite, command)) return {std::nullopt, std::move(suite), run.failure};
    }
  } catch (const Untrustworthy&) {
    if (run.failure.empty() && gate.must_be_suite) throw;
  }
  return {run.reports(), {}, ""};
}

void print_if_cpu_build(const Reported& reported) {
  if (reported.program) {
    std::cerr << describe_cpu_build(reported.program->counts(0).table().run);
  } else if (!reported.suite.used_device && !reported.suite.tests.empty()) {
    try {
      std::cerr << describe_cpu_build(reported.suite.tests.front().runs().front().counts(0).table().run);
    } catch (const Untrustworthy&) {
      return;  // That test's result will say so.
    }
  }
}

// Returns the new file.
BudgetDocument update_file(const Gate& gate, const Reported& reported) {
  const std::string& path = gate.document.name;
  if (!reported.failure.empty()) throw Untrustworthy(printable(path) + " was not updated: " + reported.failure);
  std::vector<RecordUpdate> updates;
  std::string text;
  const auto edit = [&](const BudgetDocument& document) {
    BudgetUpdate update(document, gate.recording);
    updates = reported.program ? std::vector{update.record({*reported.program, gate.tags})}
                               : record_suite(update, document, {reported.suite, gate.tags, gate.is_subset});
    return text = update.text();
  };
  const bool changed = edit_budget_file(path, OneRank({}, true), edit, &gate.document);
  std::cout << describe(std::move(updates)) << printable(path) << (changed ? ": updated\n" : ": already up to date\n");
  return BudgetDocument::parse(std::move(text), path);
}

CheckResult failed_because(const std::string& reason) { return {1, {{reason, {}}}}; }

CheckResults evaluate(const BudgetDocument& document, const Gate& gate, const Reported& reported) {
  if (reported.program) return {check_against(document, {*reported.program, gate.tags})};
  // After a crash it is no news that tests are missing.
  CheckResults results =
      check_suite(document, {reported.suite, gate.tags, gate.is_subset || !reported.failure.empty()});
  if (!reported.failure.empty()) results.insert(results.begin(), failed_because(reported.failure));
  return results;
}

CheckResults update_and_evaluate(const Gate& gate, const Reported& reported) {
  if (reported.program) {
    if (CheckResult trust = judge(*reported.program, {}); !trust.holds()) return {trust};
  }
  return evaluate(update_file(gate, reported), gate, reported);
}

CountsOfResult counts_in(const Reported& reported) {
  return [&reported](const CheckResult& result, const std::function<void(const CountsSource&)>& visit) {
    if (reported.program) visit(*reported.program);
    for (const SuiteTest& test : reported.suite.tests) {
      if (test.name == result.test && test.ranks == result.ranks) visit(test.runs().front());
    }
  };
}

void print_hazards_despite_faults(const CheckResults& results, const Reported& reported) {
  for (const CheckResult& result : results) {
    if (result.faults.empty()) continue;
    try {
      counts_in(reported)(result,
                          [](const CountsSource& ranks) { std::cout << describe_hazards_despite_faults(ranks); });
    } catch (const Untrustworthy&) {
      continue;  // The reports cannot be read, which the result says.
    }
  }
}

// For a suite that something else starts. The job has a fixed name, so the folder must be a new one.
ExitCode print_environment(const CheckOptions& options) {
  const Gate gate = Gate::parse(options.gate, options.run.mpi_calls);
  Json object = Json::object();
  for (const auto& [name, value] : counting_variables(run_options_for(gate, options.run), "suite"))
    object[name] = value.value_or("");
  std::cout << object.dump(-1, ' ', false, Json::error_handler_t::replace) << '\n';
  return ExitCode::holds;
}

}  // namespace

ExitCode check_command(const CheckOptions& options) {
  if (options.prints_environment) return print_environment(options);
  const std::string& budget = options.gate.budget;
  options.results.claim(budget);
  std::optional<ScratchFolder> scratch;
  Reported reported;
  CheckResults results;
  try {
    if (options.run.command.empty() == options.reports.empty())
      throw Error("give either --reports DIR, or a command after --");
    const Gate gate = Gate::parse(options.gate, options.run.mpi_calls);
    RunOptions run = run_options_for(gate, options.run);
    if (options.reports.empty() && run.folder.empty()) run.folder = scratch.emplace().path();
    reported = load(gate, options.reports.empty() ? run_counted(run) : FinishedRun{options.reports, options.job, ""},
                    run.command);
    print_if_cpu_build(reported);
    results = gate.update ? update_and_evaluate(gate, reported) : evaluate(gate.document, gate, reported);
  } catch (const Untrustworthy& error) {
    results = {failed_because(error.what())};
  } catch (const Error& error) {
    options.results.write({failed_because(error.what())}, budget);
    throw;
  }
  print_hazards_despite_faults(results, reported);
  print_result(results, budget);
  options.results.write(results, budget, counts_in(reported));
  if (!are_conclusive(results)) return ExitCode::untrustworthy;
  return all_hold(results) ? ExitCode::holds : ExitCode::missed;
}

}  // namespace kbudget::detail
