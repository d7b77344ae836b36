// Follows Open MPI's <mpi-ext.h>, and says that MPI can use device memory unless the build says otherwise.
#pragma once

#include "../switches.hpp"

#undef MPIX_CUDA_AWARE_SUPPORT
#define MPIX_CUDA_AWARE_SUPPORT KBUDGET_IS_ON(KBUDGET_GPU_AWARE_MPI)

// The linker leads it to the simulated GPU's answer.
extern "C" int MPIX_Query_cuda_support();  // NOLINT(readability-redundant-declaration)
