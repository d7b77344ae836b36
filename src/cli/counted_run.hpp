#pragma once

#include <string>
#include <vector>

#include "cli/child.hpp"
#include "cli/reported.hpp"
#include "reports/job_failures.hpp"

namespace kbudget::detail {

struct RunOptions {
  std::vector<std::string> command;
  std::string folder;
  std::string job = new_job_name();
  bool mpi_calls = false;
  bool time = false;
  bool time_fenced = false;
  std::string trap;
  std::vector<std::string> papi_events;
  std::string trace_file;
  bool counts_cases = false;
  std::vector<std::string> steps;  ///< Kernels whose steps are to be kept.
};

/// The library for `KOKKOS_TOOLS_LIBS`, found from where this program is.
std::string tool_path();

/// Whether this kbudget was built with MPI, and so can observe its calls.
bool has_mpi_wrappers();

/// The folder of the Kokkos package whose default execution space is the simulated GPU.
std::string simulated_gpu_path();
/// What puts a whole CMake project on the simulated GPU, with its own Kokkos.
std::string cmake_argument();

/// What makes the programs of a command count as `options` say. Throws `Error` for bad options.
Variables counting_variables(const RunOptions& options);

/// Keeps the older reports in the folder, if it is there, from standing for this run should it never start.
void claim_folder(const RunOptions& options);

/// Runs the command with the tool loaded. Bad options throw before it starts. If another kbudget has started this one,
/// it gets the reports too.
FinishedRun run_counted(const RunOptions& options);

/// Joins the parts of a trace that the run's processes wrote into one file.
void merge_traces(const FinishedRun& run, const std::string& path);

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
