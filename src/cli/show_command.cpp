#include <iostream>
#include <limits>

#include "cli/commands.hpp"
#include "core/text.hpp"
#include "kbudget/report.hpp"
#include "report/profile_json.hpp"
#include "report/profile_text.hpp"
#include "report/selector_parser.hpp"

namespace kbudget::detail {
namespace {

Profile empty_profile(const ShowOptions& options) {
  return Profile(options.select.empty() ? std::nullopt : std::optional(parse_query(options.select, "--select")));
}

void show(const ReportSet& reports, const ShowOptions& options, Profile profile) {
  if (options.rank && !reports.local().contains(*options.rank)) {
    throw Error("there is no rank " + std::to_string(*options.rank) + "; the job has " +
                reports.local().describe("rank"));
  }
  for (std::int64_t rank = options.rank.value_or(0); rank <= options.rank.value_or(reports.size() - 1); ++rank) {
    profile.add(rank, reports.trusted_counts(rank).table());
  }
  constexpr std::size_t all = std::numeric_limits<std::size_t>::max();
  const ReportOptions usual;
  std::cout << (options.json
                    ? profile_to_json(profile, options.top.value_or(all), options.depth.value_or(all))
                    : describe_profile(profile, options.top.value_or(usual.top), options.depth.value_or(usual.depth)));
}

}  // namespace

ExitCode run_command(const RunOptions& options, const ShowOptions& shown) {
  Profile profile = empty_profile(shown);
  show(run_counted(options), shown, std::move(profile));
  return ExitCode::holds;
}

ExitCode show_command(const ShowOptions& options) {
  Profile profile = empty_profile(options);
  const ReportSet reports(options.reports, options.job, ReportSet::IfSeveralJobs::take_newest);
  if (!reports.note().empty()) std::cerr << "kbudget: note: " << reports.note() << '\n';
  show(reports, options, std::move(profile));
  return ExitCode::holds;
}

}  // namespace kbudget::detail
