#pragma once

#include <cstdint>
#include <optional>

// Questions to whichever MPI the program has loaded. The library and the tool are built with none.

namespace kbudget::detail {

/// True after `MPI_Finalize` too.
bool was_mpi_started();

/// The size of `MPI_COMM_WORLD`, if MPI is running, is of OpenMPI's or MPICH's family, and gives this process `rank`.
std::optional<std::int64_t> ranks_from_mpi(std::int64_t rank);

}  // namespace kbudget::detail
