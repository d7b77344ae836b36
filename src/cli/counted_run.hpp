#pragma once

#include <string>
#include <vector>

#include "cli/report_set.hpp"

namespace kbudget::detail {

struct RunOptions {
  std::vector<std::string> command;
  std::string folder;
  bool mpi_calls = false;
  bool time = false;
  bool time_fenced = false;
  std::string trap;
  std::vector<std::string> papi_events;
  std::string trace_file;
};

/// The library for `KOKKOS_TOOLS_LIBS`, found from where this program is.
std::string tool_path();

/// Runs the command with the tool loaded, and returns the reports of that run alone. Bad options throw before it
/// starts.
ReportSet run_counted(const RunOptions& options);

/// A new folder for reports, removed with all in it. It is in the working folder if possible, since ranks on other
/// nodes are more likely to see that than a temporary one.
class ScratchFolder {
 public:
  ScratchFolder();
  ScratchFolder(const ScratchFolder&) = delete;
  ScratchFolder& operator=(const ScratchFolder&) = delete;
  ~ScratchFolder();

  [[nodiscard]] const std::string& path() const { return path_; }

 private:
  std::string path_;
};

}  // namespace kbudget::detail
