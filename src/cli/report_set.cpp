#include "cli/report_set.hpp"

#include <algorithm>
#include <deque>
#include <filesystem>
#include <fstream>
#include <future>
#include <map>
#include <thread>

#include "cli/exit_code.hpp"
#include "core/text.hpp"
#include "report/files.hpp"
#include "report/process_report.hpp"

namespace kbudget::detail {
namespace {

namespace fs = std::filesystem;

constexpr std::size_t max_report_bytes = std::size_t{1} << 30U;

struct Found {
  std::string path;
  ReportHeader header;
};

using Jobs = std::map<std::string, std::vector<Found>>;

template <class Read>
auto reading(const std::string& path, const Read& read) {
  try {
    return read();
  } catch (const NewerFormat& error) {
    throw Error(printable(path) + ": " + error.what());
  } catch (const Error& error) {
    throw Untrustworthy(printable(path) + " is no whole report: " + error.what());
  }
}

// Other files may share the folder, so only those named as the tool names them must be reports.
bool must_be_report(const fs::path& file) { return starts_with(file.filename().string(), "rank"); }

Jobs find_jobs(const std::string& path) {
  Jobs jobs;
  const auto add = [&](const std::string& file) {
    std::ifstream in(file, std::ios::binary);
    const ReportHeader header =
        reading(file, [&] { return in ? read_report_header(in) : throw Error("it cannot be opened"); });
    jobs[header.job].push_back({file, header});
  };
  std::error_code error;
  if (fs::is_regular_file(path, error)) {
    add(path);
    return jobs;
  }
  const fs::directory_iterator entries(path, error);
  if (error) throw Untrustworthy("there are no reports in " + printable(path) + ": " + error.message());
  for (const fs::directory_entry& entry : entries) {
    try {
      if (entry.path().extension() == ".json" && entry.is_regular_file(error)) add(entry.path().string());
    } catch (const Untrustworthy&) {
      if (must_be_report(entry.path())) throw;
    }
  }
  return jobs;
}

std::string list_jobs(const Jobs& jobs) {
  constexpr std::size_t most_jobs = 5;
  std::vector<std::string> names;
  for (const auto& [name, reports] : jobs) {
    if (names.size() < most_jobs) names.push_back(quote(name));
  }
  return join(names, ", ") + (jobs.size() > most_jobs ? ", ..." : "");
}

std::vector<std::string> one_file_per_rank(const std::vector<Found>& reports) {
  const std::int64_t ranks = reports.front().header.ranks;
  std::map<std::int64_t, std::string> files;
  NumberSet present;
  NumberSet unfinished;
  for (const auto& [path, header] : reports) {
    if (header.ranks != ranks || !files.emplace(header.rank, path).second) {
      throw Untrustworthy("rank " + std::to_string(header.rank) + " has reports from several runs, such as " +
                          printable(path) +
                          "; count one Kokkos program at a time, each with a folder or a KBUDGET_JOB of its own");
    }
  }
  std::vector<std::string> in_order;
  for (const auto& [rank, path] : files) {
    present.add(rank);
    in_order.push_back(path);
  }
  for (const Found& report : reports) {
    if (!report.header.complete) unfinished.add(report.header.rank);
  }
  if (!unfinished.empty()) {
    throw Untrustworthy(unfinished.describe("rank") + " never finalized Kokkos, or could not write the final report");
  }
  const NumberSet missing = NumberSet(0, ranks - 1).without(present);
  if (!missing.empty()) {
    throw Untrustworthy("there is no report from " + missing.describe("rank") + " of " + std::to_string(ranks) +
                        "; every rank must start Kokkos, get the environment, and reach the folder");
  }
  return in_order;
}

}  // namespace

ReportSet::ReportSet(const std::string& path, const std::string& job, IfSeveralJobs policy) {
  const Jobs jobs = find_jobs(path);
  if (jobs.empty() || (!job.empty() && jobs.count(job) == 0)) {
    throw Untrustworthy("no report" + (jobs.empty() ? "" : " of job " + quote(job)) +
                        " was written: the program never loaded kbudget's tool (it is not a Kokkos program, or its "
                        "Kokkos lacks libdl), or could not write to " +
                        printable(path));
  }
  const auto older = [](const auto& a, const auto& b) {
    return a.second.front().header.started_unix_ns < b.second.front().header.started_unix_ns;
  };
  const auto chosen = job.empty() ? std::max_element(jobs.begin(), jobs.end(), older) : jobs.find(job);
  if (job.empty() && jobs.size() > 1) {
    const std::string several = printable(path) + " holds " + std::to_string(jobs.size()) + " jobs";
    if (policy == IfSeveralJobs::refuse) {
      throw Untrustworthy(several + " (" + list_jobs(jobs) + "); choose one with --job");
    }
    note_ = several + "; this is the newest, --job " + quote(chosen->first);
  }
  files_ = one_file_per_rank(chosen->second);
}

Counts ReportSet::counts(std::int64_t rank) const {
  const std::string& path = files_[static_cast<std::size_t>(rank)];
  return Counts(
      std::make_shared<const Table>(reading(path, [&] { return read_report(read_file(path, max_report_bytes)); })));
}

void ReportSet::for_each_local(const std::function<void(std::int64_t, const Table&)>& visit) const {
  const std::size_t most_ahead = std::clamp(std::thread::hardware_concurrency(), 2U, 8U) + 1;
  std::deque<std::future<Counts>> ahead;
  std::int64_t requested = 0;
  for (std::int64_t rank = 0; rank < size(); ++rank) {
    for (; requested < size() && ahead.size() < most_ahead; ++requested) {
      ahead.push_back(
          std::async(std::launch::async | std::launch::deferred, [this, requested] { return counts(requested); }));
    }
    visit(rank, ahead.front().get().table());
    ahead.pop_front();
  }
}

Counts ReportSet::trusted_counts(std::int64_t rank) const {
  Counts read = counts(rank);
  try {
    read.table().run.require_trust();
  } catch (const Error& error) {
    throw Untrustworthy("rank " + std::to_string(rank) + ": " + error.what());
  }
  return read;
}

}  // namespace kbudget::detail
