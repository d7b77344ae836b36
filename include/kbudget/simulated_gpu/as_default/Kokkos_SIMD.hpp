// Comes before Kokkos' header of this name on the include path. All that this header does for CUDA is to choose its
// ABI, so it is shown the simulated GPU under that name.
#pragma once
#pragma GCC system_header

#include <Kokkos_Core.hpp>

#define KOKKOS_ENABLE_CUDA
#define Cuda DefaultExecutionSpace
#include_next <Kokkos_SIMD.hpp>
#undef Cuda
#undef KOKKOS_ENABLE_CUDA
