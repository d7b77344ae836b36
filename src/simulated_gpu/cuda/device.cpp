// What CUDA and Kokkos tell of the device.
#include <unistd.h>

#include <algorithm>
#include <array>
#include <atomic>
#include <climits>
#include <cstdio>
#include <optional>

#include "simulated_gpu/cuda/errors.hpp"
#include "simulated_gpu/memory.hpp"

namespace kbudget::detail::gpu {
namespace {

// Programs size their buffers by it, and here those take the machine's own memory.
std::size_t total_bytes() {
  const auto machine = static_cast<std::size_t>(sysconf(_SC_PHYS_PAGES) * sysconf(_SC_PAGESIZE));
  return std::min(std::size_t{40} << 30U, machine / 2);
}

cudaDeviceProp describe_device() {
  cudaDeviceProp it{};
  std::snprintf(it.name, sizeof(it.name), "kbudget simulated GPU");
  it.major = 8;
  it.multiProcessorCount = multiprocessors;
  it.warpSize = warp_size;
  it.maxThreadsPerBlock = it.maxThreadsDim[0] = it.maxThreadsDim[1] = max_team_size;
  it.maxThreadsDim[2] = 64;
  it.maxThreadsPerMultiProcessor = threads_per_multiprocessor;
  it.maxBlocksPerMultiProcessor = 32;
  it.maxGridSize[0] = INT_MAX;
  it.maxGridSize[1] = it.maxGridSize[2] = 65535;
  it.regsPerBlock = it.regsPerMultiprocessor = 65536;
  it.totalGlobalMem = total_bytes();
  it.totalConstMem = 65536;
  it.sharedMemPerBlock = shared_bytes_per_team;
  it.sharedMemPerBlockOptin = largest_shared_bytes_per_team;
  it.reservedSharedMemPerBlock = reserved_shared_bytes_per_team;
  it.sharedMemPerMultiprocessor = largest_shared_bytes_per_team + reserved_shared_bytes_per_team;
  it.l2CacheSize = 40 * 1024 * 1024;
  it.clockRate = 1'410'000;
  it.memoryClockRate = 1'215'000;
  it.memoryBusWidth = 5120;
  it.asyncEngineCount = 3;
  it.concurrentKernels = it.canMapHostMemory = it.unifiedAddressing = it.ECCEnabled = 1;
  it.managedMemory = it.concurrentManagedAccess = 1;
  return it;
}

std::optional<int> value_of(cudaDeviceAttr attribute) {
  const cudaDeviceProp& it = driver::device_properties();
  switch (attribute) {
    case cudaDevAttrMaxThreadsPerBlock: return it.maxThreadsPerBlock;
    case cudaDevAttrMaxBlockDimX:
    case cudaDevAttrMaxBlockDimY:
    case cudaDevAttrMaxBlockDimZ: return it.maxThreadsDim[attribute - cudaDevAttrMaxBlockDimX];
    case cudaDevAttrMaxGridDimX:
    case cudaDevAttrMaxGridDimY:
    case cudaDevAttrMaxGridDimZ: return it.maxGridSize[attribute - cudaDevAttrMaxGridDimX];
    case cudaDevAttrMaxSharedMemoryPerBlock: return static_cast<int>(it.sharedMemPerBlock);
    case cudaDevAttrTotalConstantMemory: return static_cast<int>(it.totalConstMem);
    case cudaDevAttrWarpSize: return it.warpSize;
    case cudaDevAttrMaxRegistersPerBlock: return it.regsPerBlock;
    case cudaDevAttrClockRate: return it.clockRate;
    case cudaDevAttrMultiProcessorCount: return it.multiProcessorCount;
    case cudaDevAttrMemoryClockRate: return it.memoryClockRate;
    case cudaDevAttrGlobalMemoryBusWidth: return it.memoryBusWidth;
    case cudaDevAttrL2CacheSize: return it.l2CacheSize;
    case cudaDevAttrMaxThreadsPerMultiProcessor: return it.maxThreadsPerMultiProcessor;
    case cudaDevAttrUnifiedAddressing: return it.unifiedAddressing;
    case cudaDevAttrComputeCapabilityMajor: return it.major;
    case cudaDevAttrComputeCapabilityMinor: return it.minor;
    case cudaDevAttrMaxSharedMemoryPerMultiprocessor: return static_cast<int>(it.sharedMemPerMultiprocessor);
    case cudaDevAttrManagedMemory: return it.managedMemory;
    case cudaDevAttrPageableMemoryAccess: return it.pageableMemoryAccess;
    case cudaDevAttrConcurrentManagedAccess: return it.concurrentManagedAccess;
    case cudaDevAttrMaxSharedMemoryPerBlockOptin: return static_cast<int>(it.sharedMemPerBlockOptin);
    case cudaDevAttrMemoryPoolsSupported: return 1;
  }
  return std::nullopt;
}

/// By `cudaLimit`. They are only kept for the program to read back.
std::array<std::atomic<std::size_t>, 3> limits{{{1024}, {1U << 20U}, {8U << 20U}}};

}  // namespace

const cudaDeviceProp& driver::device_properties() {
  static const cudaDeviceProp properties = describe_device();
  return properties;
}

// They stand in for Kokkos::device_id() and Kokkos::num_devices().
// NOLINTBEGIN(misc-use-internal-linkage)
extern "C" int kbudget_device_id() noexcept { return 0; }
extern "C" int kbudget_num_devices() noexcept { return 1; }
// NOLINTEND(misc-use-internal-linkage)

}  // namespace kbudget::detail::gpu

namespace gpu = kbudget::detail::gpu;

cudaError_t cudaGetDeviceCount(int* count) { return gpu::answer(count, 1); }

cudaError_t cudaGetDevice(int* device) { return gpu::answer(device, 0); }

cudaError_t cudaSetDevice(int device) { return device == 0 ? cudaSuccess : gpu::fail(cudaErrorInvalidDevice); }

cudaError_t cudaGetDeviceProperties(cudaDeviceProp* properties, int device) {
  return device == 0 ? gpu::answer(properties, gpu::driver::device_properties()) : gpu::fail(cudaErrorInvalidDevice);
}

cudaError_t cudaDeviceGetAttribute(int* value, cudaDeviceAttr attribute, int device) {
  if (device != 0) return gpu::fail(cudaErrorInvalidDevice);
  const std::optional<int> found = gpu::value_of(attribute);
  return found ? gpu::answer(value, *found) : gpu::fail(cudaErrorInvalidValue);
}

cudaError_t cudaDeviceGetPCIBusId(char* text, int length, int device) {
  if (device != 0) return gpu::fail(cudaErrorInvalidDevice);
  if (text == nullptr || length <= 0) return gpu::fail(cudaErrorInvalidValue);
  std::snprintf(text, static_cast<std::size_t>(length), "%04x:00:00.0", 0U);
  return cudaSuccess;
}

cudaError_t cudaDeviceGetLimit(std::size_t* value, cudaLimit limit) {
  return limit < gpu::limits.size() ? gpu::answer(value, gpu::limits[limit].load())
                                    : gpu::fail(cudaErrorUnsupportedLimit);
}

cudaError_t cudaDeviceSetLimit(cudaLimit limit, std::size_t value) {
  if (limit >= gpu::limits.size()) return gpu::fail(cudaErrorUnsupportedLimit);
  gpu::limits[limit] = value;
  return cudaSuccess;
}

cudaError_t cudaRuntimeGetVersion(int* version) { return gpu::answer(version, CUDART_VERSION); }

cudaError_t cudaMemGetInfo(std::size_t* available, std::size_t* total) {
  const std::size_t all = gpu::driver::device_properties().totalGlobalMem;
  if (available != nullptr) *available = all - std::min(all, gpu::driver::device_bytes_in_use());
  if (total != nullptr) *total = all;
  return cudaSuccess;
}
