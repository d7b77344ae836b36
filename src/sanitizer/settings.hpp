#pragma once

namespace kbudget::detail::sanitizer {

/// False in a program that was compiled without the hooks, and with KBUDGET_OBSERVE=none.
/// The first call ends the program if a setting has a bad value.
bool is_on();

/// What the variable KBUDGET_GPU_AWARE_MPI says, or else what the program was built for.
bool is_mpi_gpu_aware();
void assume_mpi_without_gpu();

}  // namespace kbudget::detail::sanitizer
