// A Kokkos device that runs on the CPU, and makes the copies and fences that the CUDA backend makes.
//
// Link kbudget::simulated_gpu to make it the default execution space; the source then needs no include.
// Link kbudget::simulated_gpu_runtime to have kbudget::SimulatedGPU beside the default, and include this before
// Kokkos' headers.
#pragma once

// Kernels must not count references to Views. As the default space, the wrappers of Kokkos' headers see to that.
#if !defined(KBUDGET_SIMULATED_GPU) && !defined(KOKKOS_IF_ON_HOST)
#include "kbudget/simulated_gpu/wrapping/uncounted_references.hpp"
#endif

#include <Kokkos_Core.hpp>
#include <Kokkos_Graph.hpp>  // must precede scatter_traits.hpp

#include "kbudget/simulated_gpu/backend.hpp"
#include "kbudget/simulated_gpu/scatter_traits.hpp"
