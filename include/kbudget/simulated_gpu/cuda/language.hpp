// CUDA's additions to C++. Those that mean something on a CPU are accepted, and the rest are compile errors.
#pragma once
#pragma GCC system_header

#include "../driver.hpp"

#define __host__
#define __device__ __attribute__((aligned(::kbudget::detail::gpu::device_variable_alignment)))
#define __forceinline__ inline __attribute__((always_inline))

// clang-format off
#define __global__ _Pragma("GCC error \"kbudget's simulated GPU cannot run a __global__ kernel; build with -DKBUDGET_AS_CUDA=OFF to take the portable path\"")
#define __shared__ _Pragma("GCC error \"kbudget's simulated GPU has no __shared__ variables; build with -DKBUDGET_AS_CUDA=OFF to take the portable path\"")
#define __constant__ _Pragma("GCC error \"kbudget's simulated GPU has no __constant__ variables; build with -DKBUDGET_AS_CUDA=OFF to take the portable path\"")
// clang-format on

// Without the attribute, as in GCC 11, these are errors too: they are not declared.
#if __has_attribute(unavailable)

#define KBUDGET_NEEDS_CUDA    \
  __attribute__((unavailable( \
      "kbudget's simulated GPU lacks this part of CUDA; build with -DKBUDGET_AS_CUDA=OFF to take the portable path")))

namespace kbudget::detail::gpu {
struct Coordinates {
  unsigned x, y, z;
};
}  // namespace kbudget::detail::gpu

extern const kbudget::detail::gpu::Coordinates threadIdx KBUDGET_NEEDS_CUDA, blockIdx KBUDGET_NEEDS_CUDA,
    blockDim KBUDGET_NEEDS_CUDA, gridDim KBUDGET_NEEDS_CUDA;

#define KBUDGET_REFUSE(name) int name(...) KBUDGET_NEEDS_CUDA;
// clang-format off
KBUDGET_REFUSE(__syncthreads) KBUDGET_REFUSE(__syncwarp) KBUDGET_REFUSE(__threadfence) KBUDGET_REFUSE(__activemask)
KBUDGET_REFUSE(__shfl_sync) KBUDGET_REFUSE(__shfl_up_sync) KBUDGET_REFUSE(__shfl_down_sync)
KBUDGET_REFUSE(__shfl_xor_sync) KBUDGET_REFUSE(__ballot_sync) KBUDGET_REFUSE(__any_sync) KBUDGET_REFUSE(__all_sync)
KBUDGET_REFUSE(cudaLaunchKernel) KBUDGET_REFUSE(cudaLaunchHostFunc) KBUDGET_REFUSE(cudaStreamAddCallback)
KBUDGET_REFUSE(cudaFuncGetAttributes) KBUDGET_REFUSE(cudaFuncSetAttribute)
KBUDGET_REFUSE(cudaMemcpyToSymbol) KBUDGET_REFUSE(cudaMemcpyFromSymbol)
KBUDGET_REFUSE(cudaMallocPitch) KBUDGET_REFUSE(cudaMemcpy2D) KBUDGET_REFUSE(cudaMemcpy2DAsync)
KBUDGET_REFUSE(cudaMemcpy3D) KBUDGET_REFUSE(cudaMemcpyPeer) KBUDGET_REFUSE(cudaIpcGetMemHandle)
KBUDGET_REFUSE(cudaStreamBeginCapture) KBUDGET_REFUSE(cudaGraphCreate) KBUDGET_REFUSE(cudaGraphLaunch)
KBUDGET_REFUSE(cuInit) KBUDGET_REFUSE(cuCtxGetCurrent) KBUDGET_REFUSE(cuMemAlloc) KBUDGET_REFUSE(cuLaunchKernel)
// clang-format on
#undef KBUDGET_REFUSE
#undef KBUDGET_NEEDS_CUDA

#endif
