#include "cli/reported.hpp"

#include <algorithm>
#include <iostream>
#include <map>

#include "output/overview_text.hpp"
#include "reports/job_failures.hpp"
#include "reports/report_folder.hpp"
#include "reports/suite_reports.hpp"
#include "util/text.hpp"

namespace kbudget::detail {
namespace {

using LastStarts = std::map<std::string, std::int64_t>;

LastStarts last_starts(const Jobs& jobs) {
  LastStarts starts;
  for (const auto& [name, reports] : jobs) {
    for (const FoundReport& report : reports) starts[name] = std::max(starts[name], report.header.started_unix_ns);
  }
  return starts;
}

// "" if there is none.
std::string newest_of(const LastStarts& starts) {
  const auto newest =
      std::max_element(starts.begin(), starts.end(), [](const auto& a, const auto& b) { return a.second < b.second; });
  return newest == starts.end() ? "" : newest->first;
}

// A failure explains more than what it left of the reports.
template <class Read>
auto blaming_failure(const FinishedRun& run, const Read& read) try {
  return read();
} catch (const Untrustworthy&) {
  if (!run.failure.empty()) throw Untrustworthy(run.failure);
  throw;
}

}  // namespace

void print_note(const std::string& note) {
  if (!note.empty()) std::cerr << "kbudget: note: " << note << '\n';
}

FinishedRun FinishedRun::stored_in(const std::string& folder, const std::string& job, IfSeveralJobs policy) {
  const std::map<std::string, std::string> failures = stored_failures(folder);
  std::string chosen = job;
  if (job.empty() && !failures.empty()) {
    LastStarts starts = last_starts(find_jobs(folder));
    for (const auto& [name, failure] : failures) starts.try_emplace(name, start_of_job(name).value_or(0));
    if (starts.size() > 1 && policy == IfSeveralJobs::refuse) {
      throw Untrustworthy(printable(folder) + " holds " + std::to_string(starts.size()) + " jobs, and in " +
                          quote(failures.rbegin()->first) + " " + printable(failures.rbegin()->second) +
                          "; choose one with --job");
    }
    chosen = newest_of(starts);
  }
  const auto failure = failures.find(chosen.substr(0, chosen.find('#')));
  return failure == failures.end()
             ? FinishedRun{folder, job, ""}
             : FinishedRun{folder, chosen,
                           printable(failure->second + ", says " + failure_path(folder, failure->first))};
}

ReportSet FinishedRun::reports() const {
  return blaming_failure(*this, [&] { return ReportSet(find_jobs(folder), folder, job, IfSeveralJobs::refuse); });
}

Reported Reported::of(const FinishedRun& run) {
  return blaming_failure(run, [&] {
    const Jobs jobs = find_jobs(run.folder);
    const std::string job = run.job.empty() ? newest_of(last_starts(jobs)) : run.job;
    Reported reported{{}, {}, run.failure};
    if (jobs.count(job) != 0) {
      Suite suite = find_suite(jobs, run.folder, job);
      if (suite.has_cases || (suite.launches > 1 && !are_reruns(jobs.at(job)))) reported.suite = std::move(suite);
      reported.lacks_tests_of_its_ctest = run.job.empty() && shares_its_ctest(jobs, job);
    }
    if (reported.suite && jobs.size() > 1 && run.job.empty())
      reported.note = describe_newest_job(run.folder, jobs.size(), job);
    if (reported.suite && reported.suite->launches != 1) return reported;
    try {
      reported.note = reported.program.emplace(jobs, run.folder, run.job, IfSeveralJobs::take_newest).note();
    } catch (const Untrustworthy&) {
      if (!reported.suite) throw;  // Otherwise the program is one of its tests, and that says so.
    }
    return reported;
  });
}

std::string Reported::cpu_build_line() const {
  if (program) return describe_cpu_build(program->counts(0).table().run);
  if (!suite || suite->used_device || suite->tests.empty()) return "";
  try {
    return describe_cpu_build(suite->tests.front().runs().front().counts.counts(0).table().run);
  } catch (const Error&) {
    return "";  // That test's result will say so.
  }
}

}  // namespace kbudget::detail
