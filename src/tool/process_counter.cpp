#include "tool/process_counter.hpp"

#include <dlfcn.h>
#include <unistd.h>

#include <cstdio>
#include <filesystem>
#include <random>

#include "core/environment.hpp"
#include "core/kokkos_names.hpp"
#include "core/tripwire.hpp"
#include "report/files.hpp"
#include "report/selector_parser.hpp"
#include "tool/hardware_counters.hpp"
#include "tool/launcher.hpp"

namespace kbudget::detail {
namespace {

// Absolute, since the program may change its folder.
std::string report_folder() {
  const std::string given = environment("KBUDGET_REPORT_DIR");
  std::error_code ignored;
  return std::filesystem::absolute(given.empty() ? "kbudget-reports" : given, ignored).string();
}

Timing timing_from_environment() {
  const std::string value = lower_case(environment("KBUDGET_TIME"));
  if (value == "fenced") return Timing::fenced;
  if (value == "host" || is_switched_on("KBUDGET_TIME")) return Timing::host;
  if (value.empty() || value == "0" || value == "off") return Timing::off;
  throw Error("KBUDGET_TIME is " + quote(value) + "; use off, host or fenced");
}

// Kokkos declares its default backend by name, or before 4.5 as a mangled type such as "N6Kokkos4CudaE".
std::string backend_in(const std::string& declared) {
  const std::string name = demangle(declared);
  const std::string last = name.substr(name.rfind(':') + 1);
  return find_backend(last) ? last : "Other";
}

}  // namespace

ProcessCounter::ProcessCounter()
    : header_(identify_process()),
      process_(getpid()),
      folder_(report_folder()),
      stem_("rank" + std::to_string(header_.rank) + "-" + std::to_string(header_.started_unix_ns) + "-" +
            std::to_string(std::random_device()())),
      recorder_(options_from_environment()) {
  facts_.threads["Serial"] = 1;
  write(".json", write_report(header_, Table()));
  if (const auto origin = to_integer(environment("KBUDGET_TRACE_ORIGIN"))) {
    timeline_.emplace(header_.rank, header_.ranks, *origin);
  }
  recorder_.start();
  if (trap_) trap_->start();
}

RecorderOptions ProcessCounter::options_from_environment() {
  RecorderOptions options;
  try {
    options.timing = timing_from_environment();
    if (const std::string selector = environment("KBUDGET_TRAP"); !selector.empty()) {
      trap_.emplace(tripwire(parse_query(selector, "KBUDGET_TRAP")));
    }
    if (const std::vector<std::string> events = split(environment("KBUDGET_PAPI"), ','); !events.empty()) {
      options.read_meters = open_hardware_counters(events);
      options.meters = events;
    }
  } catch (const Error& error) {
    std::fprintf(stderr, "kbudget: %s\n", error.what());
    facts_.faults.insert(error.what());
  }
  return options;
}

void ProcessCounter::declare(const std::string& key, const std::string& value) {
  if (key == "Kokkos Version") facts_.kokkos_version = value;
  if (key == "Default Device") facts_.backend = backend_in(value);
}

void ProcessCounter::finish(const std::string& fault) {
  if (getpid() != process_) return;  // A forked child would report its parent's events.
  recorder_.stop();
  trap_.reset();
  Table table = recorder_.snapshot();
  Run& run = table.run;
  run.backend = facts_.backend.empty() ? "Other" : facts_.backend;
  run.kokkos_version = facts_.kokkos_version.empty() ? "0.0" : facts_.kokkos_version;
  run.threads = facts_.threads;
  if (void* threads = dlsym(RTLD_DEFAULT, "omp_get_max_threads")) {
    run.threads["OpenMP"] = reinterpret_cast<int (*)()>(threads)();
  }
  run.faults.insert(facts_.faults.begin(), facts_.faults.end());
  if (!fault.empty()) run.faults.insert(fault);
  if (timeline_) write(".trace", timeline_->finish());
  header_.complete = true;
  write(".json", write_report(header_, table));
}

void ProcessCounter::write(const std::string& suffix, const std::string& text) const {
  try {
    make_folder(folder_);
    write_file(folder_ + "/" + stem_ + suffix, text);
  } catch (const Error& error) {
    std::fprintf(stderr, "kbudget: %s\n", error.what());
  }
}

}  // namespace kbudget::detail
