#pragma once

#include <cstdint>

namespace kbudget::detail::tracking {

enum class Observation : std::uint8_t { none, sample, all };

/// What KBUDGET_OBSERVE asks for, or `none` in a program that was compiled without the hooks.
/// The first call ends the program if a setting has a bad value.
Observation observation();
inline bool is_on() { return observation() != Observation::none; }

/// What the variable KBUDGET_GPU_AWARE_MPI says, or else what the program was built for.
bool is_mpi_gpu_aware();
void assume_mpi_without_gpu();

}  // namespace kbudget::detail::tracking
