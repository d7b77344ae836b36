#include <iostream>
#include <limits>

#include "check/untrustworthy.hpp"
#include "cli/commands.hpp"
#include "cli/shown_reports.hpp"
#include "findings/findings.hpp"
#include "kbudget/report.hpp"
#include "output/findings_text.hpp"
#include "output/page_html.hpp"
#include "output/profile_json.hpp"
#include "output/profile_text.hpp"
#include "util/files.hpp"
#include "util/text.hpp"

namespace kbudget::detail {
namespace {

void write_page(const PageFile& file, const std::string& title, const Profile& profile) {
  Page page;
  page.add({}, &profile);
  write_file(file.path, page.html(printable(title), page.verdict_of_findings(), !file.without_source));
}

void show(const ReportSet& reports, const ShowOptions& options, const std::string& title, Profile profile) {
  if (options.rank && !reports.local().contains(*options.rank)) {
    throw Error("there is no rank " + std::to_string(*options.rank) + "; the job has " +
                reports.local().describe("rank"));
  }
  ReportSet trusted = reports;
  trusted.refuse_faults();
  try {
    if (options.rank) {
      profile.add(*options.rank, trusted.counts(*options.rank).table());
    } else {
      profile.add(trusted);
    }
  } catch (const Untrustworthy&) {
    if (!options.json) std::cout << describe_hazards_despite_faults(reports);
    throw;
  }
  if (!options.page.path.empty()) write_page(options.page, title, profile);
  constexpr std::size_t all = std::numeric_limits<std::size_t>::max();
  if (options.json) {
    std::cout << profile_to_json(profile, options.top.value_or(all), options.depth.value_or(all));
    return;
  }
  const ReportOptions usual;
  const LineIndex index(profile.run());
  std::cout << describe_cpu_build(profile.merged().run)
            << describe_findings(find_problems(index, profile.selected()), index,
                                 options.top.value_or(usual_top_findings))
            << '\n'
            << describe_profile(profile, options.top.value_or(usual.top), options.depth.value_or(usual.depth));
}

}  // namespace

ExitCode run_command(const RunOptions& options, const ShowOptions& shown) {
  Profile profile(parse_selection(shown.select));
  shown.page.require_writable();
  const ReportSet reports = run_counted(options).reports();
  if (!options.trace_file.empty()) merge_traces(reports, options.trace_file);
  show(reports, shown, join(options.command, " "), std::move(profile));
  return ExitCode::holds;
}

ExitCode show_command(const ShowOptions& options) {
  Profile profile(parse_selection(options.select));
  options.page.require_writable();
  const ReportSet reports(options.reports, options.job, IfSeveralJobs::take_newest);
  print_note(reports);
  show(reports, options, options.reports, std::move(profile));
  return ExitCode::holds;
}

}  // namespace kbudget::detail
