#pragma once

#include "kbudget/simulated_gpu/cuda/runtime.hpp"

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

}  // namespace kbudget::detail::gpu
