#include "tool/launcher.hpp"

#include <unistd.h>

#include <limits>

#include "reports/job_failures.hpp"
#include "util/clock.hpp"
#include "util/ctest_process.hpp"
#include "util/environment.hpp"
#include "util/launcher_variables.hpp"
#include "util/loaded_mpi.hpp"

namespace kbudget::detail {
namespace {

// The shell of `srun -n 4 --pty bash` is task 0 of 4, and what it starts inherits that.
bool is_run_from_shell_of_job() {
  const bool is_first_task = environment("SLURM_PROCID") == "0" || environment("FLUX_TASK_RANK") == "0";
  if (!is_first_task) return false;
  if (const std::string outer = environment("KBUDGET_OUTER_LAUNCHER"); !outer.empty()) {
    return outer == launcher_fingerprint();
  }
  if (environment("SLURM_PTY_PORT").empty() || !environment("OMPI_COMM_WORLD_RANK").empty()) return false;
  // The task with the terminal leads a session. The tasks of a further srun or of MPICH are in another one.
  const std::optional<std::int64_t> task = to_integer(environment("SLURM_TASK_PID"));
  return !task || (task == getsid(0) && task != getpid());
}

std::optional<PlaceInJob> place_of_process() {
  std::optional<PlaceInJob> place = place_from_launcher();
  if (place && place->rank == 0 && is_run_from_shell_of_job() && ranks_from_mpi(0).value_or(1) == 1) place.reset();
  return place;
}

std::optional<std::int64_t> own_setting(const char* name, std::int64_t least) {
  const std::string text = environment(name);
  const std::optional<std::int64_t> number = to_integer(text);
  if (text.empty() || (number >= least && number < std::numeric_limits<int>::max())) return number;
  throw Error(std::string(name) + " is " + quote(text) + "; give a whole number from " + std::to_string(least));
}

std::optional<PlaceInJob> with_own_settings(std::optional<PlaceInJob> place) {
  const std::optional<std::int64_t> rank = own_setting("KBUDGET_RANK", 0);
  const std::optional<std::int64_t> ranks = own_setting("KBUDGET_RANKS", 1);
  if (rank) place = {*rank, std::nullopt};
  if (!ranks) return place;
  const std::int64_t known_rank = place ? place->rank : 0;
  if (known_rank >= *ranks) {
    throw Error("KBUDGET_RANKS is " + std::to_string(*ranks) + ", but this is rank " + std::to_string(known_rank));
  }
  return PlaceInJob{known_rank, ranks};
}

}  // namespace

ReportHeader identify_process(std::set<std::string>& faults) {
  std::optional<PlaceInJob> place = place_of_process();
  try {
    place = with_own_settings(place);
  } catch (const Error& error) {
    faults.insert(error.what());
  }
  ReportHeader header;
  header.started_unix_ns = unix_time_ns();
  header.job = environment("KBUDGET_JOB");
  if (place) {
    header.rank = place->rank;
    header.ranks = place->ranks ? place->ranks : ranks_from_mpi(place->rank);
    if (header.ranks != 1) header.launch = job_from_launcher();
    if (header.job.empty()) header.job = job_from_launcher();
  }
  if (header.job.empty()) header.job = header.ranks == 1 ? new_job_name() : "unnamed";
  if (const std::optional<CTestProcess> ctest = header.rank == 0 ? CTestProcess::find() : std::nullopt) {
    header.ctest_test = ctest->test_fingerprint();
    header.ctest_attempt = ctest->attempt();
  }
  return header;
}

}  // namespace kbudget::detail
