#include "simulated_gpu/cuda/errors.hpp"

#include <utility>

namespace kbudget::detail::gpu {
namespace {

thread_local cudaError_t last_error = cudaSuccess;

struct ErrorText {
  const char* name;
  const char* meaning;
};

ErrorText text_of(cudaError_t error) {
#define KBUDGET_ERROR(name, meaning) \
  case name: return { #name, meaning \
    }
  switch (error) {
    KBUDGET_ERROR(cudaSuccess, "no error");
    KBUDGET_ERROR(cudaErrorInvalidValue, "invalid argument");
    KBUDGET_ERROR(cudaErrorMemoryAllocation, "out of memory");
    KBUDGET_ERROR(cudaErrorInitializationError, "the runtime could not start");
    KBUDGET_ERROR(cudaErrorCudartUnloading, "the runtime is ending");
    KBUDGET_ERROR(cudaErrorInvalidConfiguration, "the device cannot run such a launch");
    KBUDGET_ERROR(cudaErrorInvalidDevicePointer, "not a pointer to device memory");
    KBUDGET_ERROR(cudaErrorInvalidMemcpyDirection, "no such direction of a copy");
    KBUDGET_ERROR(cudaErrorInsufficientDriver, "the driver is too old");
    KBUDGET_ERROR(cudaErrorNoDevice, "there is no device");
    KBUDGET_ERROR(cudaErrorInvalidDevice, "no device has that number; the simulated GPU is device 0");
    KBUDGET_ERROR(cudaErrorUnsupportedLimit, "the device has no such limit");
    KBUDGET_ERROR(cudaErrorInvalidResourceHandle, "no such stream or event, or one that cannot do this");
    KBUDGET_ERROR(cudaErrorNotReady, "the work is not done yet");
    KBUDGET_ERROR(cudaErrorIllegalAddress, "a kernel used an illegal address");
    KBUDGET_ERROR(cudaErrorHostMemoryAlreadyRegistered, "a part of that memory is pinned already");
    KBUDGET_ERROR(cudaErrorHostMemoryNotRegistered, "that memory was not registered");
    KBUDGET_ERROR(cudaErrorLaunchFailure, "a kernel failed");
    KBUDGET_ERROR(cudaErrorNotSupported, "the device cannot do that");
    case cudaErrorUnknown: break;
  }
#undef KBUDGET_ERROR
  return {"cudaErrorUnknown", "unknown error"};
}

}  // namespace

cudaError_t fail(cudaError_t error) { return last_error = error; }

}  // namespace kbudget::detail::gpu

const char* cudaGetErrorName(cudaError_t error) { return kbudget::detail::gpu::text_of(error).name; }

const char* cudaGetErrorString(cudaError_t error) { return kbudget::detail::gpu::text_of(error).meaning; }

cudaError_t cudaGetLastError() { return std::exchange(kbudget::detail::gpu::last_error, cudaSuccess); }

cudaError_t cudaPeekAtLastError() { return kbudget::detail::gpu::last_error; }
