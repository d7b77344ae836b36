#pragma once

#include <string>

// A test of a suite may run the command itself, which then takes its reports.

namespace kbudget::detail {

/// Ends the stem of each copy.
inline constexpr const char* inner_report_mark = "-inner";

/// Copies the reports of a job, those of its cases too, into the job of the command above. Throws `Error`.
void copy_to_outer_job(const std::string& folder, const std::string& job, const std::string& outer_folder,
                       const std::string& outer_job);

}  // namespace kbudget::detail
