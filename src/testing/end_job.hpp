#pragma once

#include <mpi.h>
#include <unistd.h>

#include <chrono>
#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <string>
#include <thread>

#include "util/environment.hpp"

namespace kbudget::detail {

/// Whether the thread level lets this thread call MPI now.
enum class MayCallMpi : std::uint8_t { no, yes };

/// Prints `reason` and aborts all ranks. Without MPI it ends this one, and the launcher ends the others.
[[noreturn]] inline void end_job(MPI_Comm comm, const std::string& reason, MayCallMpi may_call_mpi) {
  std::fflush(stdout);
  std::fputs(reason.c_str(), stderr);
  // A launcher may drop output that is still on its way when a rank aborts.
  std::this_thread::sleep_for(std::chrono::milliseconds(200));
  if (may_call_mpi == MayCallMpi::yes) PMPI_Abort(comm, 1);
  // Unlike other launchers, srun by default lets the tasks of a step go on when one of them fails.
  if (environment("SLURM_TASK_PID") == std::to_string(getpid()) && !environment("SLURM_STEP_NUM_TASKS").empty()) {
    // NOLINTNEXTLINE(bugprone-command-processor)
    [[maybe_unused]] const int status = std::system(R"(scancel --signal=KILL "$SLURM_JOB_ID.$SLURM_STEP_ID")");
  }
  std::_Exit(1);
}

}  // namespace kbudget::detail
