#include "tool/launcher.hpp"

#include <unistd.h>

#include <array>
#include <utility>

#include "core/clock.hpp"
#include "core/environment.hpp"

namespace kbudget::detail {
namespace {

std::string job_of_launcher() {
  for (const char* name : {"KBUDGET_JOB", "PMIX_NAMESPACE", "OMPI_MCA_ess_base_jobid"}) {
    if (!environment(name).empty()) return environment(name);
  }
  const std::string slurm_job = environment("SLURM_JOB_ID");
  return slurm_job.empty() ? "" : slurm_job + "." + environment("SLURM_STEP_ID");
}

}  // namespace

ReportHeader identify_process() {
  // Innermost launcher first. A batch script has Slurm's task variables too, but only `srun` sets those of a step.
  constexpr std::array<std::pair<const char*, const char*>, 3> variables = {{
      {"OMPI_COMM_WORLD_RANK", "OMPI_COMM_WORLD_SIZE"},
      {"PMI_RANK", "PMI_SIZE"},
      {"SLURM_PROCID", "SLURM_STEP_NUM_TASKS"},
  }};
  ReportHeader header;
  header.started_unix_ns = unix_time_ns();
  for (const auto& [rank_name, size_name] : variables) {
    const std::optional<std::int64_t> rank = to_integer(environment(rank_name));
    const std::optional<std::int64_t> size = to_integer(environment(size_name));
    if (!rank || !size) continue;
    header.rank = *rank;
    header.ranks = *size;
    break;
  }
  header.job = job_of_launcher();
  if (header.job.empty()) {
    header.job =
        header.ranks == 1 ? std::to_string(header.started_unix_ns) + "-" + std::to_string(getpid()) : "unnamed";
  }
  return header;
}

}  // namespace kbudget::detail
