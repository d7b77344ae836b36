#pragma once

#include "kbudget/simulated_gpu/cuda/runtime.hpp"
#include "kbudget/simulated_gpu/driver.hpp"

namespace kbudget::detail::gpu {

/// Keeps `error` as the calling thread's last one, and returns it.
cudaError_t fail(cudaError_t error);

/// Stores the result of a query, unless there is no place for it.
template <class Value, class Given>
cudaError_t answer(Value* to, const Given& value) {
  if (to == nullptr) return fail(cudaErrorInvalidValue);
  *to = value;
  return cudaSuccess;
}

/// Returns `work(id)`, or fails if the handle is no stream's.
template <class Work>
cudaError_t with_stream_id(cudaStream_t handle, const Work& work) {
  const driver::StreamId id = driver::stream_id(handle);
  return id == driver::no_stream ? fail(cudaErrorInvalidResourceHandle) : work(id);
}

}  // namespace kbudget::detail::gpu
