#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>

// Reports cannot tell how their command ended, and one that fails early leaves none. So a job that the command started
// has a file beside them until it has ended well.

namespace kbudget::detail {

/// The time in nanoseconds, and this process' number.
std::string new_job_name();
/// Missing if the name is not of that form.
std::optional<std::int64_t> start_of_job(const std::string& job);

std::string failure_path(const std::string& folder, const std::string& job);
/// An empty `failure` removes the file. Throws `Error` if it cannot be written.
void store_failure(const std::string& folder, const std::string& job, const std::string& failure);
/// By job.
std::map<std::string, std::string> stored_failures(const std::string& folder);

}  // namespace kbudget::detail
