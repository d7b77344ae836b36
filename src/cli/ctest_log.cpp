#include "cli/ctest_log.hpp"

#include <algorithm>
#include <fstream>
#include <map>
#include <utility>

#include "util/ctest_process.hpp"
#include "util/text.hpp"

namespace kbudget::detail {
namespace {

namespace fs = std::filesystem;

// CTest gives the log its name only at the end. It also inherits that of a CTest above it, so the nearest counts.
fs::path open_log_of(const CTestProcess& process, const std::string& folder) {
  std::error_code ignored;
  const fs::path place = fs::weakly_canonical(folder, ignored);
  fs::path nearest;
  std::ptrdiff_t most_shared = -1;
  for (const fs::directory_entry& descriptor : fs::directory_iterator(process.ctest / "fd", ignored)) {
    const fs::path file = fs::read_symlink(descriptor, ignored);
    const std::string name = file.filename();
    if (!starts_with(name, "Last") || !contains(name, ".log.tmp")) continue;
    const auto shared =
        std::distance(file.begin(), std::mismatch(file.begin(), file.end(), place.begin(), place.end()).first);
    if (shared > most_shared) nearest = descriptor.path();
    most_shared = std::max(most_shared, shared);
  }
  return nearest;
}

}  // namespace

std::vector<std::string> failed_tests_in(std::istream& log) {
  constexpr std::string_view before_name = " Testing: ";
  std::map<std::string, bool> has_failed;  // By "3/12 Testing: NAME".
  std::string test;
  bool is_in_output = false;
  bool cannot_start = false;
  for (std::string line; std::getline(log, line);) {
    if (is_in_output || line == "Output:") {
      is_in_output = !ends_with(line, "<end of output>");
    } else if (starts_with_any(line, {"Unable to find ", "Failed test dependencies", "Failed to change working",
                                      "Test not available", "Insufficient resources"})) {
      cannot_start = true;  // The entry that follows says "Test Passed." all the same.
    } else if (!line.empty() && is_digit(line[0]) && contains(line, before_name)) {
      has_failed[test = line] = std::exchange(cannot_start, false);
    } else if (line == "Test Failed." || line == "Test Fail Reason:") {
      has_failed[test] = true;
    }
  }
  std::vector<std::string> names;
  for (const auto& [heading, failed] : has_failed) {
    if (!failed || !contains(heading, before_name)) continue;
    const std::string name = heading.substr(heading.find(before_name) + before_name.size());
    if (name != "kbudget_gate") names.push_back(name);
  }
  return names;
}

std::string failure_of_running_ctest(const std::string& folder) {
  const std::optional<CTestProcess> process = CTestProcess::find();
  std::ifstream log(process ? open_log_of(*process, folder) : fs::path());
  if (!log) return "CTest's log cannot be read, so it is unknown whether its tests passed; use kbudget check -- ctest";
  const std::vector<std::string> failed = failed_tests_in(log);
  if (failed.empty()) return "";
  return "CTest's test " + quote(failed[0]) +
         (failed.size() > 1 ? " and " + std::to_string(failed.size() - 1) + " more" : "") + " failed";
}

}  // namespace kbudget::detail
