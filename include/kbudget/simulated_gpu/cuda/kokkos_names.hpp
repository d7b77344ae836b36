// What a Kokkos that was built for CUDA declares, as names of the simulated GPU.
#pragma once
#pragma GCC system_header

#include <stdexcept>
#include <string>

#include "language.hpp"
#include "runtime.hpp"

#define KOKKOS_ENABLE_CUDA
#define KOKKOS_ENABLE_CUDA_LAMBDA
#define KOKKOS_ENABLE_DEFAULT_DEVICE_TYPE_CUDA
// Kokkos Kernels derives this from the GPU's architecture. Naming one would also turn on its code for tensor cores.
#define KOKKOSKERNELS_CUDA_INDEPENDENT_THREADS

namespace kbudget {
class SimulatedGPU;
class SimulatedGPUSpace;
class SimulatedGPUSharedSpace;
class SimulatedGPUPinnedSpace;

namespace detail::gpu {
class TeamMember;
}  // namespace detail::gpu
}  // namespace kbudget

namespace Kokkos {

using Cuda = kbudget::SimulatedGPU;
using CudaSpace = kbudget::SimulatedGPUSpace;
using CudaUVMSpace = kbudget::SimulatedGPUSharedSpace;
using CudaHostPinnedSpace = kbudget::SimulatedGPUPinnedSpace;

// These are not public, but codes use them.
namespace Impl {

using CudaTeamMember = kbudget::detail::gpu::TeamMember;

struct CudaTraits {
  static constexpr unsigned WarpSize = kbudget::detail::gpu::warp_size;
  static constexpr unsigned MaxHierarchicalParallelism = kbudget::detail::gpu::max_team_size;
};

inline void cuda_internal_safe_call(cudaError_t error, const char* call, const char* file = "", int line = 0) {
  if (error == cudaSuccess) return;
  throw std::runtime_error(std::string(call) + " failed with " + cudaGetErrorName(error) + " at " + file + ":" +
                           std::to_string(line) + ": " + cudaGetErrorString(error));
}

inline void cuda_device_synchronize(const std::string& label) {
  kbudget::detail::gpu::driver::fence(kbudget::detail::gpu::driver::all_streams, label.c_str());
}

}  // namespace Impl
}  // namespace Kokkos

#define KOKKOS_IMPL_CUDA_SAFE_CALL(call) ::Kokkos::Impl::cuda_internal_safe_call(call, #call, __FILE__, __LINE__)
