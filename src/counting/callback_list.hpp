#pragma once

#include <cstdint>

// The Kokkos Tools callbacks that kbudget counts, listed once for the library and the loadable tool.

// Each is a parameter list and the matching arguments.
#define KBUDGET_BEGIN_SIGNATURE \
  (const char* label, std::uint32_t device_id, std::uint64_t* handle), (label, device_id, handle)
#define KBUDGET_END_SIGNATURE (std::uint64_t handle), (handle)
#define KBUDGET_COPY_SIGNATURE                                                                                 \
  (SpaceHandle to_space, const char* to_label, const void* to, SpaceHandle from_space, const char* from_label, \
   const void* from, std::uint64_t bytes),                                                                     \
      (to_space, to_label, to, from_space, from_label, from, bytes)
#define KBUDGET_MEMORY_SIGNATURE \
  (SpaceHandle space, const char* label, const void* address, std::uint64_t bytes), (space, label, address, bytes)
#define KBUDGET_LABEL_SIGNATURE (const char* label), (label)
#define KBUDGET_EMPTY_SIGNATURE (), ()

#define KBUDGET_CALLBACK(X, ...) X(__VA_ARGS__)

/// Calls `X(slot, symbol, channel, handler, fenced, parameters, arguments)` for each. `slot` is the member of Kokkos'
/// `EventSet`, `symbol` follows "kokkosp_" in a loadable tool, `handler` is the class in callback_handlers.hpp that
/// tells the observers, and `fenced` says whether Kokkos' tool fences come before it.
// clang-format off
#define KBUDGET_FOR_EACH_CALLBACK(X) \
  KBUDGET_CALLBACK(X, begin_parallel_for, begin_parallel_for, kernel_channel, KernelHandler, yes, KBUDGET_BEGIN_SIGNATURE) \
  KBUDGET_CALLBACK(X, begin_parallel_reduce, begin_parallel_reduce, kernel_channel, KernelHandler, yes, KBUDGET_BEGIN_SIGNATURE) \
  KBUDGET_CALLBACK(X, begin_parallel_scan, begin_parallel_scan, kernel_channel, KernelHandler, yes, KBUDGET_BEGIN_SIGNATURE) \
  KBUDGET_CALLBACK(X, end_parallel_for, end_parallel_for, kernel_channel, KernelEndHandler, yes, KBUDGET_END_SIGNATURE) \
  KBUDGET_CALLBACK(X, end_parallel_reduce, end_parallel_reduce, kernel_channel, KernelEndHandler, yes, KBUDGET_END_SIGNATURE) \
  KBUDGET_CALLBACK(X, end_parallel_scan, end_parallel_scan, kernel_channel, KernelEndHandler, yes, KBUDGET_END_SIGNATURE) \
  KBUDGET_CALLBACK(X, begin_fence, begin_fence, fence_channel, FenceHandler, no, KBUDGET_BEGIN_SIGNATURE) \
  KBUDGET_CALLBACK(X, end_fence, end_fence, end_channel, FenceEndHandler, no, KBUDGET_END_SIGNATURE) \
  KBUDGET_CALLBACK(X, begin_deep_copy, begin_deep_copy, copy_channel, CopyHandler, no, KBUDGET_COPY_SIGNATURE) \
  KBUDGET_CALLBACK(X, end_deep_copy, end_deep_copy, end_channel, CopyEndHandler, no, KBUDGET_EMPTY_SIGNATURE) \
  KBUDGET_CALLBACK(X, allocate_data, allocate_data, memory_channel, AllocationHandler, no, KBUDGET_MEMORY_SIGNATURE) \
  KBUDGET_CALLBACK(X, deallocate_data, deallocate_data, memory_channel, DeallocationHandler, no, KBUDGET_MEMORY_SIGNATURE) \
  KBUDGET_CALLBACK(X, push_region, push_profile_region, region_channel, PushHandler, yes, KBUDGET_LABEL_SIGNATURE) \
  KBUDGET_CALLBACK(X, pop_region, pop_profile_region, region_channel, PopHandler, yes, KBUDGET_EMPTY_SIGNATURE) \
  KBUDGET_CALLBACK(X, profile_event, profile_event, mark_channel, MarkHandler, no, KBUDGET_LABEL_SIGNATURE)
// clang-format on

namespace kbudget::detail {

#define KBUDGET_NAME_CALLBACK(slot, ...) slot,
enum class Callback : std::uint8_t { KBUDGET_FOR_EACH_CALLBACK(KBUDGET_NAME_CALLBACK) };
#undef KBUDGET_NAME_CALLBACK

}  // namespace kbudget::detail
