#pragma once

#include <mpi.h>

#include <string>
#include <vector>

#include "kbudget/kbudget.hpp"

namespace kbudget::mpi {

/// Checks each rank's counts. Collective over `comm`; all ranks get the same verdict and message. A plain budget must
/// hold on every rank. If the ranks pass different budgets, all of them throw `Error`.
Verdict check(MPI_Comm comm, const Counts& mine, const std::vector<Budget>& budgets);

template <class... More>
Verdict check(MPI_Comm comm, const Counts& mine, const Budget& budget, const More&... more) {
  return mpi::check(comm, mine, std::vector<Budget>{budget, more...});
}

/// One report for all ranks, with minimum, maximum and the worst rank. Collective over `comm`; all ranks get the text.
[[nodiscard]] std::string report(MPI_Comm comm, const Counts& mine, const ReportOptions& options = {});

}  // namespace kbudget::mpi
