#include "reports/suite_reports.hpp"

#include <algorithm>
#include <filesystem>
#include <map>
#include <set>

#include "check/untrustworthy.hpp"
#include "reports/job_failures.hpp"
#include "reports/report_folder.hpp"
#include "util/text.hpp"

namespace kbudget::detail {
namespace {

using Reports = std::vector<FoundReport>;

bool is_of_first_rank(const FoundReport& report) { return report.header.rank == 0; }

// The ranks of one launch may be different programs, or have different arguments.
void name_after_first_rank(Reports& reports) {
  std::map<std::string, std::vector<std::string>> names;
  for (const auto& [path, header] : reports) {
    if (header.rank == 0 && !header.launch.empty()) names[header.launch].push_back(header.test);
  }
  for (auto& [path, header] : reports) {
    const auto first = names.find(header.launch);
    if (first != names.end() && first->second.size() == 1) header.test = first->second[0];
  }
}

// The nth report of each rank belongs to the nth run.
std::vector<CountedRun> read_runs(Reports reports, bool suite_used_device) {
  std::sort(reports.begin(), reports.end(), [](const FoundReport& a, const FoundReport& b) {
    return std::tie(a.header.launch, a.header.started_unix_ns) < std::tie(b.header.launch, b.header.started_unix_ns);
  });
  std::vector<Reports> runs;
  std::map<std::int64_t, std::size_t> seen;
  for (FoundReport& report : reports) {
    const std::size_t run = seen[report.header.rank]++;
    runs.resize(std::max(runs.size(), run + 1));
    runs[run].push_back(std::move(report));
  }
  std::vector<CountedRun> all;
  for (const Reports& run : runs) {
    std::vector<Counts> ranks;
    for (const std::string& file : one_file_per_rank(run, {}).files) {
      Table table = read_table(file);
      // A suite may well have some tests for the host alone.
      table.run.device_unused &= !suite_used_device;
      ranks.emplace_back(std::make_shared<const Table>(std::move(table)));
    }
    const ReportHeader& first = std::find_if(run.begin(), run.end(), is_of_first_rank)->header;
    all.push_back({HeldCounts(std::move(ranks)), first.ctest_test, first.ctest_attempt});
  }
  return all;
}

// Only the report of the whole program can tell that those of its cases are to be trusted.
bool is_covered_by_cases(const FoundReport& report) {
  return report.header.extent == Extent::program_with_cases && report.header.complete && !report.header.has_faults;
}

Reports reports_of_programs(const Jobs& jobs, const std::string& folder, const std::string& job) {
  if (job.empty() && jobs.size() > 1) {
    throw Untrustworthy(printable(folder) + " holds " + std::to_string(jobs.size()) +
                        " jobs; run a suite with one KBUDGET_JOB, and choose it with --job");
  }
  const auto chosen = job.empty() ? jobs.begin() : jobs.find(job);
  if (chosen == jobs.end()) throw no_reports_in(folder, jobs.empty() ? "" : job);
  return chosen->second;
}

}  // namespace

bool are_reruns(const Reports& of_job) {
  std::set<std::pair<std::string, std::string>> tests;
  for (const auto& [path, header] : of_job) {
    if (header.rank == 0) tests.emplace(header.test, header.ctest_attempt);
  }
  return tests.size() == 1 && !start_of_job(of_job.front().header.job);
}

bool shares_its_ctest(const Jobs& jobs, const std::string& job) {
  const Reports& own = jobs.at(job);
  const auto first = std::find_if(own.begin(), own.end(), is_of_first_rank);
  if (first == own.end() || first->header.ctest_attempt.empty()) return false;
  const std::string& attempt = first->header.ctest_attempt;
  const auto is_other_test = [&](const FoundReport& it) {
    return it.header.job != job && it.header.ctest_attempt != attempt &&
           starts_with(it.header.ctest_attempt, attempt.substr(0, attempt.find('/') + 1));
  };
  return std::any_of(jobs.begin(), jobs.end(),
                     [&](const auto& it) { return std::any_of(it.second.begin(), it.second.end(), is_other_test); });
}

Suite find_suite(const Jobs& jobs, const std::string& folder, const std::string& job) {
  Reports reports = reports_of_programs(jobs, folder, job);
  name_after_first_rank(reports);
  Suite suite;
  suite.used_device = std::any_of(reports.begin(), reports.end(), [](auto& it) { return it.header.used_device; });
  suite.launches = std::count_if(reports.begin(), reports.end(), is_of_first_rank);
  if (const std::string cases = folder + "/" + cases_folder; std::filesystem::is_directory(cases)) {
    const Reports of_cases = std::move(find_jobs(cases)[reports[0].header.job]);
    reports.insert(reports.end(), of_cases.begin(), of_cases.end());
    suite.has_cases = !of_cases.empty();
  }
  std::map<std::pair<std::string, std::int64_t>, Reports> by_test;
  for (FoundReport& report : reports) {
    const std::string name = report.header.test.empty() ? "(unnamed)" : report.header.test;
    by_test[{name, report.header.ranks.value_or(0)}].push_back(std::move(report));
  }
  for (auto& [key, of_test] : by_test) {
    if (suite.has_cases && std::all_of(of_test.begin(), of_test.end(), is_covered_by_cases)) continue;
    std::int64_t ranks = key.second;
    for (const FoundReport& report : of_test) ranks = std::max(ranks, report.header.rank + 1);
    // A case that only some ranks skip is checked as it ran.
    const auto ran = std::find_if(of_test.begin(), of_test.end(),
                                  [](const auto& it) { return it.header.extent != Extent::skipped_case; });
    const Extent extent = ran == of_test.end() ? Extent::skipped_case : ran->header.extent;
    suite.tests.push_back({key.first, ranks, extent, [held = std::move(of_test), used_device = suite.used_device] {
                             return read_runs(held, used_device);
                           }});
  }
  return suite;
}

}  // namespace kbudget::detail
