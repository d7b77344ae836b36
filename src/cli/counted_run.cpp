#include "cli/counted_run.hpp"

#include <unistd.h>

#include <cstdlib>
#include <filesystem>
#include <iostream>
#include <limits>

#include "cli/child.hpp"
#include "core/clock.hpp"
#include "core/environment.hpp"
#include "core/tripwire.hpp"
#include "kbudget/error.hpp"
#include "report/files.hpp"
#include "report/selector_parser.hpp"
#include "tool/hardware_counters.hpp"

namespace kbudget::detail {
namespace {

namespace fs = std::filesystem;

std::string library_beside(const std::string& name, const std::string& if_missing) {
  std::string path =
      (fs::read_symlink("/proc/self/exe").parent_path() / KBUDGET_LIBRARY_FOLDER / name).lexically_normal();
  if (!file_exists(path)) throw Error(printable(path) + " is missing; " + if_missing);
  return path;
}

std::string put_first(const std::string& path, const char* variable, char separator) {
  const std::string others = environment(variable);
  return others.empty() ? path : path + separator + others;
}

std::map<std::string, std::string> variables_for(const RunOptions& options, const std::string& job) {
  if (!options.trap.empty()) {
    const Query query = parse_query(options.trap, "--trap");
    tripwire(query);
    if (query.subject == Subject::mpi_calls && !options.mpi_calls) throw Error("--trap on MPI calls needs --mpi-calls");
  }
  if (!options.papi_events.empty()) open_hardware_counters(options.papi_events);
  std::map<std::string, std::string> variables = {
      {"KOKKOS_TOOLS_LIBS", put_first(tool_path(), "KOKKOS_TOOLS_LIBS", ';')},
      {"KBUDGET_REPORT_DIR", fs::absolute(options.folder)},
      {"KBUDGET_JOB", job},
      {"KBUDGET_TIME", options.time ? "host" : "off"},
      {"KBUDGET_TRAP", options.trap},
      {"KBUDGET_PAPI", join(options.papi_events, ",")},
      {"KBUDGET_TRACE_ORIGIN", options.trace_file.empty() ? "" : std::to_string(unix_time_ns())}};
  if (options.time_fenced) variables["KBUDGET_TIME"] = "fenced";
  if (options.mpi_calls) {
    const std::string wrappers =
        library_beside("libkbudget_mpi_preload.so", "--mpi-calls needs a kbudget built with the program's MPI");
    if (wrappers.find_first_of(" :") != std::string::npos) {
      throw Error("cannot preload " + quote(wrappers) + ": its path has a space or a colon");
    }
    variables["LD_PRELOAD"] = put_first(wrappers, "LD_PRELOAD", ':');
  }
  return variables;
}

void merge_traces(const ReportSet& reports, const std::string& path) {
  std::vector<std::string> parts;
  std::string events;
  for (const std::string& report : reports.files()) {
    parts.push_back(fs::path(report).replace_extension(".trace"));
    for (const std::string& event : split(read_file(parts.back(), std::numeric_limits<std::size_t>::max()), '\n')) {
      events += (events.empty() ? "" : ",\n") + event;
    }
  }
  const bool cut = contains(events, R"("cat":"cut")");
  write_file(path, R"({"displayTimeUnit":"ns","otherData":{"cut":)" + std::string(cut ? "true" : "false") +
                       "},\"traceEvents\":[\n" + events + "\n]}\n");
  for (const std::string& part : parts) unlink(part.c_str());
  if (cut) std::cerr << "kbudget: note: " << printable(path) << " is cut; it holds the first events of each rank\n";
}

}  // namespace

std::string tool_path() { return library_beside("libkbudget_tool.so", "install kbudget whole"); }

ReportSet run_counted(const RunOptions& options) {
  const std::string job = std::to_string(unix_time_ns()) + "-" + std::to_string(getpid());
  const std::map<std::string, std::string> variables = variables_for(options, job);
  require_writable(options.trace_file);
  make_folder(options.folder);
  require_writable(options.folder + "/report");
  run_child(options.command, variables);
  ReportSet reports(options.folder, job, ReportSet::IfSeveralJobs::refuse);
  if (!options.trace_file.empty()) merge_traces(reports, options.trace_file);
  return reports;
}

ScratchFolder::ScratchFolder() {
  std::error_code ignored;
  for (const fs::path& parent : {fs::current_path(ignored), fs::temp_directory_path(ignored)}) {
    path_ = parent / ".kbudget-XXXXXX";
    if (mkdtemp(path_.data()) != nullptr) return;
  }
  throw Error("cannot make a folder for reports, here or in the temporary folder; name one with -o");
}

ScratchFolder::~ScratchFolder() {
  std::error_code ignored;
  fs::remove_all(path_, ignored);
}

}  // namespace kbudget::detail
