#pragma once

namespace kbudget::detail {

/// Hands MPI calls to the observers from now on, if the wrappers are linked or preloaded.
void subscribe_to_mpi_calls();
bool mpi_calls_observed();

}  // namespace kbudget::detail
