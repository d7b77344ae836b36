#include "reports/job_reports.hpp"

#include <algorithm>
#include <set>

#include "util/number_set.hpp"
#include "util/text.hpp"

namespace kbudget::detail {
namespace {

using Reports = std::vector<FoundReport>;

bool started_earlier(const FoundReport& a, const FoundReport& b) {
  return a.header.started_unix_ns < b.header.started_unix_ns;
}

// In order of time, a run ends where a rank comes again.
Jobs split_into_runs(const Jobs& jobs) {
  Jobs all;
  for (auto [name, reports] : jobs) {
    std::stable_sort(reports.begin(), reports.end(), started_earlier);
    std::vector<Reports> runs(1);
    std::set<std::int64_t> seen;
    for (const FoundReport& report : reports) {
      if (!seen.insert(report.header.rank).second) {
        runs.emplace_back();
        seen = {report.header.rank};
      }
      runs.back().push_back(report);
    }
    for (std::size_t run = 0; run < runs.size(); ++run) {
      Reports& named = all[runs.size() == 1 ? name : name + "#" + std::to_string(run + 1)];
      named.insert(named.end(), runs[run].begin(), runs[run].end());
    }
  }
  return all;
}

std::string list_jobs(const Jobs& jobs) {
  constexpr std::size_t most_jobs = 5;
  std::vector<std::string> names;
  for (const auto& [name, reports] : jobs) {
    if (names.size() < most_jobs) names.push_back(quote(name));
  }
  return join(names, ", ") + (jobs.size() > most_jobs ? ", ..." : "");
}

// Points out a report of a missing rank that is there under another name.
std::string advice_on_missing(const NumberSet& missing, const ReportHeader& of_job, const Jobs& jobs) {
  for (const auto& [name, reports] : jobs) {
    for (const FoundReport& report : reports) {
      if (name == of_job.job || report.header.ranks != of_job.ranks || !missing.contains(report.header.rank)) continue;
      return "rank " + std::to_string(report.header.rank) + " has one under the job name " + quote(name) +
             ", so KBUDGET_JOB may not have reached every rank";
    }
  }
  return "every rank must start Kokkos, get the environment, and reach the folder";
}

}  // namespace

ChosenJob one_file_per_rank(const Reports& reports, const Jobs& jobs) {
  std::optional<std::int64_t> told_ranks;
  for (const FoundReport& report : reports) told_ranks = std::max(told_ranks, report.header.ranks);
  std::map<std::int64_t, std::string> files;
  NumberSet unfinished;
  for (const auto& [path, header] : reports) {
    const bool fits = header.ranks ? header.ranks == told_ranks : !told_ranks || header.rank < *told_ranks;
    if (!fits || !files.emplace(header.rank, path).second) {
      throw Untrustworthy("rank " + std::to_string(header.rank) + " has reports from several runs, such as " +
                          printable(path) +
                          "; check them with --suite, or give each a folder or a KBUDGET_JOB of its own. If the "
                          "launcher's ranks were not told apart, set KBUDGET_RANK and KBUDGET_RANKS");
    }
    if (!header.complete) unfinished.add(header.rank);
  }
  if (!unfinished.empty()) {
    throw Untrustworthy(unfinished.describe("rank") + " never finalized Kokkos, or could not write the final report");
  }

  ChosenJob job;
  NumberSet present;
  for (const auto& [rank, path] : files) {
    present.add(rank);
    job.files.push_back(path);
  }
  const std::int64_t ranks = told_ranks.value_or(files.rbegin()->first + 1);
  const NumberSet missing = NumberSet(0, ranks - 1).without(present);
  if (!missing.empty()) {
    throw Untrustworthy("there is no report from " + missing.describe("rank") + " of " +
                        (told_ranks ? "" : "at least ") + std::to_string(ranks) + "; " +
                        advice_on_missing(missing, reports.front().header, jobs));
  }
  if (!told_ranks) {
    job.notes.push_back("the launcher did not tell the number of ranks, so any beyond the " + std::to_string(ranks) +
                        " that reported would go unnoticed; set KBUDGET_RANKS");
  }
  return job;
}

Untrustworthy no_reports_in(const std::string& folder, const std::string& job) {
  return Untrustworthy{"no report" + (job.empty() ? "" : " of job " + quote(job)) +
                       " was written: the program never loaded kbudget's tool (it is not a Kokkos program, or its "
                       "Kokkos lacks libdl), or could not write to " +
                       printable(folder)};
}

std::string describe_newest_job(const std::string& folder, std::size_t jobs, const std::string& newest) {
  return printable(folder) + " holds " + std::to_string(jobs) + " jobs; this is the newest, --job " + quote(newest);
}

ChosenJob choose_job(const Jobs& jobs, const std::string& folder, const std::string& name, IfSeveralJobs policy) {
  if (!name.empty() && jobs.count(name) != 0) return one_file_per_rank(jobs.at(name), jobs);
  const Jobs runs = split_into_runs(jobs);
  if (runs.count(name) != 0 && !name.empty()) return one_file_per_rank(runs.at(name), jobs);
  if (runs.empty() || !name.empty()) throw no_reports_in(folder, runs.empty() ? "" : name);
  if (runs.size() > 1 && policy == IfSeveralJobs::refuse) {
    throw Untrustworthy(printable(folder) + " holds " + std::to_string(runs.size()) + " jobs (" + list_jobs(runs) +
                        "); choose one with --job");
  }
  const auto newest = std::max_element(runs.begin(), runs.end(), [](const auto& a, const auto& b) {
    return started_earlier(a.second.front(), b.second.front());
  });
  ChosenJob job = one_file_per_rank(newest->second, jobs);
  if (runs.size() > 1) job.notes.push_back(describe_newest_job(folder, runs.size(), newest->first));
  return job;
}

}  // namespace kbudget::detail
