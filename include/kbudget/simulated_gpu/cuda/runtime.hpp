// The calls of CUDA's runtime that Kokkos codes make around their kernels, on the simulated GPU.
#pragma once

#include <cstddef>

#include "../driver.hpp"

// The names and numbers are CUDA's.
// NOLINTBEGIN(readability-identifier-naming,modernize-avoid-c-arrays,performance-enum-size)
// NOLINTBEGIN(readability-enum-initial-value,bugprone-macro-parentheses)

#define CUDA_VERSION 12040
#define CUDART_VERSION CUDA_VERSION

enum cudaError {
  cudaSuccess = 0,
  cudaErrorInvalidValue = 1,
  cudaErrorMemoryAllocation = 2,
  cudaErrorInitializationError = 3,
  cudaErrorCudartUnloading = 4,
  cudaErrorInvalidConfiguration = 9,
  cudaErrorInvalidDevicePointer = 17,
  cudaErrorInvalidMemcpyDirection = 21,
  cudaErrorInsufficientDriver = 35,
  cudaErrorNoDevice = 100,
  cudaErrorInvalidDevice = 101,
  cudaErrorUnsupportedLimit = 215,
  cudaErrorInvalidResourceHandle = 400,
  cudaErrorNotReady = 600,
  cudaErrorIllegalAddress = 700,
  cudaErrorHostMemoryAlreadyRegistered = 712,
  cudaErrorHostMemoryNotRegistered = 713,
  cudaErrorLaunchFailure = 719,
  cudaErrorNotSupported = 801,
  cudaErrorUnknown = 999,
};
using cudaError_t = cudaError;

struct CUevent_st;
using cudaStream_t = CUstream_st*;
using cudaEvent_t = CUevent_st*;

// NOLINTBEGIN(performance-no-int-to-ptr)
#define cudaStreamLegacy (reinterpret_cast<cudaStream_t>(1))
#define cudaStreamPerThread (reinterpret_cast<cudaStream_t>(2))
// NOLINTEND(performance-no-int-to-ptr)

// Macros as in CUDA, since codes pass `cudaStreamDefault` as a null stream.
#define cudaStreamDefault 0
#define cudaStreamNonBlocking 1
#define cudaEventDefault 0
#define cudaEventBlockingSync 1
#define cudaEventDisableTiming 2
#define cudaEventWaitDefault 0
#define cudaHostAllocDefault 0
#define cudaHostAllocPortable 1
#define cudaHostAllocMapped 2
#define cudaHostAllocWriteCombined 4
#define cudaHostRegisterDefault 0
#define cudaHostRegisterPortable 1
#define cudaHostRegisterMapped 2
#define cudaMemAttachGlobal 1
#define cudaMemAttachHost 2
#define cudaDeviceScheduleAuto 0
#define cudaDeviceScheduleSpin 1
#define cudaDeviceScheduleYield 2
#define cudaDeviceScheduleBlockingSync 4
#define cudaDeviceMapHost 8
#define cudaCpuDeviceId (-1)

enum cudaMemcpyKind {
  cudaMemcpyHostToHost,
  cudaMemcpyHostToDevice,
  cudaMemcpyDeviceToHost,
  cudaMemcpyDeviceToDevice,
  cudaMemcpyDefault,
};

enum cudaMemoryType { cudaMemoryTypeUnregistered, cudaMemoryTypeHost, cudaMemoryTypeDevice, cudaMemoryTypeManaged };

enum cudaMemoryAdvise {
  cudaMemAdviseSetReadMostly = 1,
  cudaMemAdviseUnsetReadMostly,
  cudaMemAdviseSetPreferredLocation,
  cudaMemAdviseUnsetPreferredLocation,
  cudaMemAdviseSetAccessedBy,
  cudaMemAdviseUnsetAccessedBy,
};

enum cudaLimit { cudaLimitStackSize, cudaLimitPrintfFifoSize, cudaLimitMallocHeapSize };

enum cudaFuncCache {
  cudaFuncCachePreferNone,
  cudaFuncCachePreferShared,
  cudaFuncCachePreferL1,
  cudaFuncCachePreferEqual
};

enum cudaDeviceAttr {
  cudaDevAttrMaxThreadsPerBlock = 1,
  cudaDevAttrMaxBlockDimX,
  cudaDevAttrMaxBlockDimY,
  cudaDevAttrMaxBlockDimZ,
  cudaDevAttrMaxGridDimX,
  cudaDevAttrMaxGridDimY,
  cudaDevAttrMaxGridDimZ,
  cudaDevAttrMaxSharedMemoryPerBlock,
  cudaDevAttrTotalConstantMemory,
  cudaDevAttrWarpSize,
  cudaDevAttrMaxRegistersPerBlock = 12,
  cudaDevAttrClockRate,
  cudaDevAttrMultiProcessorCount = 16,
  cudaDevAttrMemoryClockRate = 36,
  cudaDevAttrGlobalMemoryBusWidth,
  cudaDevAttrL2CacheSize,
  cudaDevAttrMaxThreadsPerMultiProcessor,
  cudaDevAttrUnifiedAddressing = 41,
  cudaDevAttrComputeCapabilityMajor = 75,
  cudaDevAttrComputeCapabilityMinor,
  cudaDevAttrMaxSharedMemoryPerMultiprocessor = 81,
  cudaDevAttrManagedMemory = 83,
  cudaDevAttrPageableMemoryAccess = 88,
  cudaDevAttrConcurrentManagedAccess,
  cudaDevAttrMaxSharedMemoryPerBlockOptin = 97,
  cudaDevAttrMemoryPoolsSupported = 115,
};

struct cudaPointerAttributes {
  cudaMemoryType type;
  int device;
  void* devicePointer;
  void* hostPointer;
};

struct cudaUUID_t {
  char bytes[16];
};

struct cudaDeviceProp {
  char name[256];
  cudaUUID_t uuid;
  int major, minor;
  int multiProcessorCount, warpSize;
  int maxThreadsPerBlock, maxThreadsPerMultiProcessor, maxBlocksPerMultiProcessor;
  int maxThreadsDim[3], maxGridSize[3];
  int regsPerBlock, regsPerMultiprocessor;
  std::size_t totalGlobalMem, totalConstMem;
  std::size_t sharedMemPerBlock, sharedMemPerBlockOptin, reservedSharedMemPerBlock, sharedMemPerMultiprocessor;
  int l2CacheSize, clockRate, memoryClockRate, memoryBusWidth;
  int pciBusID, pciDeviceID, pciDomainID, computeMode, integrated, ECCEnabled;
  int concurrentKernels, asyncEngineCount, canMapHostMemory, unifiedAddressing;
  int managedMemory, concurrentManagedAccess, pageableMemoryAccess;
};

// The symbols have other names, so that an MPI library that looks for CUDA does not find them.
#define KBUDGET_CUDA_CALL(name, ...) cudaError_t name(__VA_ARGS__) __asm__("kbudget_" #name)

const char* cudaGetErrorName(cudaError_t error) __asm__("kbudget_cudaGetErrorName");
const char* cudaGetErrorString(cudaError_t error) __asm__("kbudget_cudaGetErrorString");
cudaError_t cudaGetLastError() __asm__("kbudget_cudaGetLastError");
cudaError_t cudaPeekAtLastError() __asm__("kbudget_cudaPeekAtLastError");

KBUDGET_CUDA_CALL(cudaGetDeviceCount, int* count);
KBUDGET_CUDA_CALL(cudaGetDevice, int* device);
KBUDGET_CUDA_CALL(cudaSetDevice, int device);
KBUDGET_CUDA_CALL(cudaGetDeviceProperties, cudaDeviceProp* properties, int device);
KBUDGET_CUDA_CALL(cudaDeviceGetAttribute, int* value, cudaDeviceAttr attribute, int device);
KBUDGET_CUDA_CALL(cudaDeviceGetPCIBusId, char* text, int length, int device);
KBUDGET_CUDA_CALL(cudaDeviceGetLimit, std::size_t* value, cudaLimit limit);
KBUDGET_CUDA_CALL(cudaDeviceSetLimit, cudaLimit limit, std::size_t value);
KBUDGET_CUDA_CALL(cudaRuntimeGetVersion, int* version);
KBUDGET_CUDA_CALL(cudaMemGetInfo, std::size_t* available, std::size_t* total);

cudaError_t cudaDeviceSynchronize() __asm__("kbudget_cudaDeviceSynchronize");
KBUDGET_CUDA_CALL(cudaDeviceGetStreamPriorityRange, int* least, int* greatest);
KBUDGET_CUDA_CALL(cudaStreamCreateWithPriority, cudaStream_t* stream, unsigned flags, int priority);
KBUDGET_CUDA_CALL(cudaStreamDestroy, cudaStream_t stream);
KBUDGET_CUDA_CALL(cudaStreamGetFlags, cudaStream_t stream, unsigned* flags);
KBUDGET_CUDA_CALL(cudaStreamGetPriority, cudaStream_t stream, int* priority);
KBUDGET_CUDA_CALL(cudaStreamSynchronize, cudaStream_t stream);
/// Work is always done, so this and `cudaEventQuery` succeed, and the host may rely on that.
KBUDGET_CUDA_CALL(cudaStreamQuery, cudaStream_t stream);
KBUDGET_CUDA_CALL(cudaStreamWaitEvent, cudaStream_t stream, cudaEvent_t event, unsigned flags = 0);

KBUDGET_CUDA_CALL(cudaEventCreateWithFlags, cudaEvent_t* event, unsigned flags);
KBUDGET_CUDA_CALL(cudaEventDestroy, cudaEvent_t event);
KBUDGET_CUDA_CALL(cudaEventRecord, cudaEvent_t event, cudaStream_t stream = nullptr);
KBUDGET_CUDA_CALL(cudaEventSynchronize, cudaEvent_t event);
KBUDGET_CUDA_CALL(cudaEventQuery, cudaEvent_t event);
KBUDGET_CUDA_CALL(cudaEventElapsedTime, float* milliseconds, cudaEvent_t start, cudaEvent_t end);

KBUDGET_CUDA_CALL(cudaMalloc, void** memory, std::size_t bytes);
KBUDGET_CUDA_CALL(cudaMallocAsync, void** memory, std::size_t bytes, cudaStream_t stream);
KBUDGET_CUDA_CALL(cudaMallocManaged, void** memory, std::size_t bytes, unsigned flags = cudaMemAttachGlobal);
KBUDGET_CUDA_CALL(cudaMallocHost, void** memory, std::size_t bytes, unsigned flags = 0);
KBUDGET_CUDA_CALL(cudaFree, void* memory);
KBUDGET_CUDA_CALL(cudaFreeAsync, void* memory, cudaStream_t stream);
KBUDGET_CUDA_CALL(cudaFreeHost, void* memory);
KBUDGET_CUDA_CALL(cudaHostRegister, void* memory, std::size_t bytes, unsigned flags);
KBUDGET_CUDA_CALL(cudaHostUnregister, void* memory);
KBUDGET_CUDA_CALL(cudaHostGetDevicePointer, void** on_device, void* on_host, unsigned flags);
KBUDGET_CUDA_CALL(cudaPointerGetAttributes, cudaPointerAttributes* attributes, const void* memory);
KBUDGET_CUDA_CALL(cudaMemcpy, void* to, const void* from, std::size_t bytes, cudaMemcpyKind kind);
KBUDGET_CUDA_CALL(cudaMemcpyAsync, void* to, const void* from, std::size_t bytes, cudaMemcpyKind kind,
                  cudaStream_t stream = nullptr);
KBUDGET_CUDA_CALL(cudaMemset, void* to, int byte, std::size_t bytes);
KBUDGET_CUDA_CALL(cudaMemsetAsync, void* to, int byte, std::size_t bytes, cudaStream_t stream = nullptr);
/// Shared memory does not migrate, so this and `cudaMemPrefetchAsync` only check their arguments.
KBUDGET_CUDA_CALL(cudaMemAdvise, const void* memory, std::size_t bytes, cudaMemoryAdvise advice, int device);
KBUDGET_CUDA_CALL(cudaMemPrefetchAsync, const void* memory, std::size_t bytes, int device,
                  cudaStream_t stream = nullptr);

#undef KBUDGET_CUDA_CALL

inline cudaError_t cudaDriverGetVersion(int* version) { return cudaRuntimeGetVersion(version); }
inline cudaError_t cudaStreamCreateWithFlags(cudaStream_t* stream, unsigned flags) {
  return cudaStreamCreateWithPriority(stream, flags, 0);
}
inline cudaError_t cudaStreamCreate(cudaStream_t* stream) { return cudaStreamCreateWithFlags(stream, 0); }
inline cudaError_t cudaEventCreate(cudaEvent_t* event, unsigned flags = 0) {
  return cudaEventCreateWithFlags(event, flags);
}

// These tune a GPU or steer a profiler, and change no result.
inline cudaError_t cudaSetDeviceFlags(unsigned /*flags*/) { return cudaSuccess; }
inline cudaError_t cudaDeviceSetCacheConfig(cudaFuncCache /*preference*/) { return cudaSuccess; }
inline cudaError_t cudaProfilerStart() { return cudaSuccess; }
inline cudaError_t cudaProfilerStop() { return cudaSuccess; }

namespace kbudget::detail::gpu {
template <class Value>
void** untyped(Value** pointer) {
  return const_cast<void**>(reinterpret_cast<const volatile void* const*>(pointer));
}
}  // namespace kbudget::detail::gpu

template <class Value>
cudaError_t cudaMalloc(Value** memory, std::size_t bytes) {
  return cudaMalloc(kbudget::detail::gpu::untyped(memory), bytes);
}
template <class Value>
cudaError_t cudaMallocAsync(Value** memory, std::size_t bytes, cudaStream_t stream) {
  return cudaMallocAsync(kbudget::detail::gpu::untyped(memory), bytes, stream);
}
template <class Value>
cudaError_t cudaMallocManaged(Value** memory, std::size_t bytes, unsigned flags = cudaMemAttachGlobal) {
  return cudaMallocManaged(kbudget::detail::gpu::untyped(memory), bytes, flags);
}
template <class Value>
cudaError_t cudaMallocHost(Value** memory, std::size_t bytes, unsigned flags = 0) {
  return cudaMallocHost(kbudget::detail::gpu::untyped(memory), bytes, flags);
}
template <class Value>
cudaError_t cudaHostAlloc(Value** memory, std::size_t bytes, unsigned flags) {
  return cudaMallocHost(kbudget::detail::gpu::untyped(memory), bytes, flags);
}
template <class Value>
cudaError_t cudaHostGetDevicePointer(Value** on_device, void* on_host, unsigned flags) {
  return cudaHostGetDevicePointer(kbudget::detail::gpu::untyped(on_device), on_host, flags);
}

// NOLINTEND(readability-enum-initial-value,bugprone-macro-parentheses)
// NOLINTEND(readability-identifier-naming,modernize-avoid-c-arrays,performance-enum-size)
