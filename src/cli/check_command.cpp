#include <unistd.h>

#include <algorithm>
#include <iostream>

#include "cli/ci_output.hpp"
#include "cli/commands.hpp"
#include "core/environment.hpp"
#include "report/budget_document.hpp"
#include "report/budget_update.hpp"
#include "report/files.hpp"

namespace kbudget::detail {
namespace {

Tags parse_tags(const std::vector<std::string>& arguments) {
  Tags tags;
  for (const std::string& argument : arguments) {
    const std::size_t sign = argument.find('=');
    if (sign == std::string::npos) throw Error("--tag takes KEY=VALUE, not " + quote(argument));
    if (!tags.emplace(argument.substr(0, sign), argument.substr(sign + 1)).second) {
      throw Error("the tag " + quote(argument.substr(0, sign)) + " is given twice");
    }
  }
  return checked_tags(tags);
}

std::string coloured(const std::string& text, bool good) {
  if (isatty(STDOUT_FILENO) == 0 || !environment("NO_COLOR").empty() || environment("TERM") == "dumb") return text;
  return (good ? "\033[32m" : "\033[31m") + text + "\033[0m";
}

// Finds all that is wrong with the input before the program starts.
void check_input(const CheckOptions& options) {
  if (options.run.command.empty() == options.reports.empty()) {
    throw Error("give either --reports DIR, or a command after --");
  }
  const bool is_new = options.update && (!file_exists(options.budget) || read_budget_text(options.budget).empty());
  if (!is_new) BudgetDocument::parse(read_budget_text(options.budget), options.budget);
  if (options.update) require_writable(options.budget);
  require_writable(options.junit_file);
  require_writable(options.markdown_file);
}

Judgement judge_reports(const CheckOptions& options, const Tags& tags, const ReportSet& reports) {
  if (options.update || !reports.counts(0).table().run.faults.empty()) {
    Judgement trust = judge(reports, {});
    if (!trust.holds()) return trust;
  }
  if (options.update) {
    const bool changed = update_budget_file(options.budget, reports, tags);
    std::cout << printable(options.budget) << (changed ? ": updated\n" : ": already up to date\n");
  }
  const BudgetDocument document = BudgetDocument::parse(read_budget_text(options.budget), options.budget);
  const Configuration configuration = Configuration::of(reports, tags);
  Judgement judgement = judge(reports, document.rules(configuration));
  const auto applies = [&](const Section& section) { return !section.ranks_in(configuration).empty(); };
  if (document.sections.size() > 1 && std::none_of(document.sections.begin() + 1, document.sections.end(), applies)) {
    judgement.notes.push_back("no section applies to [" + printable(configuration.conditions()) +
                              "], so only the rules above the first were checked");
  }
  return judgement;
}

void write_results(const CheckOptions& options, const Judgement& judgement) {
  if (!options.junit_file.empty()) write_file(options.junit_file, to_junit(judgement, options.budget));
  if (!options.markdown_file.empty()) write_file(options.markdown_file, to_markdown(judgement, options.budget));
}

Judgement measure_and_judge(const CheckOptions& options, const Tags& tags) {
  try {
    if (!options.reports.empty()) {
      return judge_reports(options, tags, ReportSet(options.reports, options.job, ReportSet::IfSeveralJobs::refuse));
    }
    RunOptions run = options.run;
    std::optional<ScratchFolder> scratch;
    if (run.folder.empty()) run.folder = scratch.emplace().path();
    return judge_reports(options, tags, run_counted(run));
  } catch (const Untrustworthy& error) {
    return {error.what(), {}, {}};
  } catch (const Error& error) {
    write_results(options, {error.what(), {}, {}});
    throw;
  }
}

}  // namespace

ExitCode check_command(const CheckOptions& options) {
  const Tags tags = parse_tags(options.tags);
  check_input(options);
  const Judgement judgement = measure_and_judge(options, tags);
  const bool trusted = judgement.faults.empty() && judgement.count(Outcome::Status::unanswerable) == 0;
  (judgement.faults.empty() ? std::cout : std::cerr) << judgement.text();
  std::cout << coloured(printable(options.budget) + ": " + headline(judgement), judgement.holds()) << '\n'
            << std::flush;
  write_results(options, judgement);
  if (!trusted) return ExitCode::untrustworthy;
  return judgement.holds() ? ExitCode::holds : ExitCode::missed;
}

}  // namespace kbudget::detail
