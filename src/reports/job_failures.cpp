#include "reports/job_failures.hpp"

#include <unistd.h>

#include <filesystem>

#include "util/clock.hpp"
#include "util/files.hpp"
#include "util/text.hpp"

namespace kbudget::detail {
namespace {

constexpr const char* failure_extension = ".failed";

}  // namespace

std::string new_job_name() { return std::to_string(unix_time_ns()) + "-" + std::to_string(getpid()); }

std::optional<std::int64_t> start_of_job(const std::string& job) {
  constexpr std::size_t digits_of_time = 19;
  return job.find('-') == digits_of_time ? to_integer(job.substr(0, digits_of_time)) : std::nullopt;
}

std::string failure_path(const std::string& folder, const std::string& job) {
  return folder + "/" + job + failure_extension;
}

void store_failure(const std::string& folder, const std::string& job, const std::string& failure) {
  const std::string path = failure_path(folder, job);
  if (failure.empty()) {
    unlink(path.c_str());
    return;
  }
  make_folder(folder);
  write_file(path, failure + "\n");
}

std::map<std::string, std::string> stored_failures(const std::string& folder) {
  constexpr std::size_t max_bytes = std::size_t{1} << 20U;
  std::map<std::string, std::string> failures;
  std::error_code ignored;
  for (const std::filesystem::directory_entry& entry : std::filesystem::directory_iterator(folder, ignored)) {
    const std::string job = entry.path().stem();
    if (entry.path().extension() != failure_extension || !start_of_job(job)) continue;
    const std::string text = read_file(entry.path(), max_bytes);
    failures[job] = text.size() > 1 ? text.substr(0, text.find_first_of("\r\n")) : "the command failed";
  }
  return failures;
}

}  // namespace kbudget::detail
