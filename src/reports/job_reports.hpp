#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <vector>

#include "check/untrustworthy.hpp"
#include "reports/process_report.hpp"

// Which of the reports in a folder make up one whole job.

namespace kbudget::detail {

struct FoundReport {
  std::string path;
  ReportHeader header;
};

/// By the job's name.
using Jobs = std::map<std::string, std::vector<FoundReport>>;

enum class IfSeveralJobs : std::uint8_t { refuse, take_newest };

struct ChosenJob {
  std::vector<std::string> files;  ///< By rank.
  std::vector<std::string> notes;
};

/// `job` is "" if there are none at all.
Untrustworthy no_reports_in(const std::string& folder, const std::string& job);

std::string describe_newest_job(const std::string& folder, std::size_t jobs, const std::string& newest);

/// Throws as `choose_job` does. `jobs` are searched for the reports that are missing.
ChosenJob one_file_per_rank(const std::vector<FoundReport>& reports, const Jobs& jobs);

/// An empty `name` stands for whichever job is there. Runs that share a name, as in one batch script, are also known as
/// "NAME#1", "NAME#2" and so on. Throws `Untrustworthy` unless every rank has exactly one report, and it is complete.
ChosenJob choose_job(const Jobs& jobs, const std::string& folder, const std::string& name, IfSeveralJobs policy);

}  // namespace kbudget::detail
