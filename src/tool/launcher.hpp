#pragma once

#include "report/process_report.hpp"

namespace kbudget::detail {

/// The job, rank and number of ranks, from the variables of `KBUDGET_JOB`, OpenMPI, MPICH or Slurm.
ReportHeader identify_process();

}  // namespace kbudget::detail
