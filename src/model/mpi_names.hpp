#pragma once

#include <string>
#include <vector>

namespace kbudget::detail {

/// The MPI calls that the wrappers count, such as "MPI_Allreduce".
std::vector<std::string> counted_mpi_calls();

}  // namespace kbudget::detail
