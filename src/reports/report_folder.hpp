#pragma once

#include <cstdint>
#include <string>

#include "reports/job_reports.hpp"

namespace kbudget::detail {

/// Inside a folder of reports, the folder for those of test cases.
inline constexpr const char* cases_folder = "cases";

/// Reads the headers of the reports in a folder, or of one report. Both throw `Untrustworthy` for a damaged one.
Jobs find_jobs(const std::string& path);
Table read_table(const std::string& path);

/// The same for two reports only if both are whole and have the same counts, though their addresses may differ.
std::uint64_t fingerprint_of_counts(const std::string& path);

}  // namespace kbudget::detail
