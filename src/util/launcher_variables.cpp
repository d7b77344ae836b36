#include "util/launcher_variables.hpp"

#include <array>

#include "util/environment.hpp"

namespace kbudget::detail {
namespace {

struct RankVariables {
  const char* rank;
  const char* ranks;  ///< Null if the launcher has none.
};

// Innermost first: an MPI's own launcher may run in a job of Flux, and that in one of Slurm.
constexpr std::array<RankVariables, 8> rank_variables = {{
    {"OMPI_COMM_WORLD_RANK", "OMPI_COMM_WORLD_SIZE"},
    {"MV2_COMM_WORLD_RANK", "MV2_COMM_WORLD_SIZE"},
    {"PMI_RANK", "PMI_SIZE"},
    {"PALS_RANKID", nullptr},
    {"ALPS_APP_PE", nullptr},
    {"PMIX_RANK", nullptr},
    {"FLUX_TASK_RANK", "FLUX_JOB_SIZE"},
    {"SLURM_PROCID", "SLURM_STEP_NUM_TASKS"},
}};

std::optional<std::int64_t> whole_number_in(const char* variable) {
  const std::optional<std::int64_t> number = variable == nullptr ? std::nullopt : to_integer(environment(variable));
  return number >= 0 ? number : std::nullopt;
}

}  // namespace

std::optional<PlaceInJob> place_from_launcher() {
  std::optional<PlaceInJob> place;
  for (const RankVariables& variables : rank_variables) {
    const std::optional<std::int64_t> rank = whole_number_in(variables.rank);
    const std::optional<std::int64_t> ranks = whole_number_in(variables.ranks);
    // A batch script has Slurm's task variables too, but only `srun` sets those of a step.
    if (!rank || (!ranks && starts_with(variables.rank, "SLURM_"))) continue;
    if (!place) place = {*rank, std::nullopt};
    // One launcher may speak in several sets of variables, as `srun --mpi=pmix` does.
    if (*rank == place->rank && ranks > rank) return PlaceInJob{*rank, ranks};
  }
  return place;
}

std::string job_from_launcher() {
  for (const char* name :
       {"PMIX_NAMESPACE", "OMPI_MCA_ess_base_jobid", "MPIRUN_ID", "PALS_APID", "ALPS_APP_ID", "FLUX_JOB_ID"}) {
    if (!environment(name).empty()) return environment(name);
  }
  const std::string job = environment("SLURM_JOB_ID");
  const std::string step = environment("SLURM_STEP_ID");
  return job.empty() || step.empty() ? job : job + "." + step;
}

std::string launcher_fingerprint() {
  std::string text;
  for (const char* name : {"SLURM_JOB_ID", "SLURM_STEP_ID", "FLUX_JOB_ID", "PMI_FD"}) text += environment(name) + "/";
  for (const RankVariables& variables : rank_variables) {
    // An MPI that starts without a launcher sets PMIx's variables for itself.
    if (starts_with(variables.rank, "PMIX_")) continue;
    text += environment(variables.rank) + "/";
    if (variables.ranks != nullptr) text += environment(variables.ranks) + "/";
  }
  return text;
}

}  // namespace kbudget::detail
