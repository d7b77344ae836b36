#pragma once

#include <cstddef>
#include <mutex>

#include "kbudget/simulated_gpu/driver.hpp"

namespace kbudget::detail::gpu::driver {

/// A buffer that the CUDA backend would allocate for itself. Kokkos Tools is told of it, but it holds nothing.
class BackendBuffer {
 public:
  BackendBuffer(MemoryKind kind, const char* label) : kind_(kind), label_(label) {}
  BackendBuffer(const BackendBuffer&) = delete;
  BackendBuffer& operator=(const BackendBuffer&) = delete;
  ~BackendBuffer() = default;

  /// Allocates again if it is smaller, or empty.
  void reserve(std::size_t bytes);
  void release();

 private:
  MemoryKind kind_;
  const char* label_;
  std::size_t bytes_ = 0;
  std::mutex mutex_;
};

class Instance {
 public:
  Instance(StreamId id, CUstream_st* given_handle, bool owns) : stream(id), handle(given_handle), owns_stream(owns) {}

  /// Makes the buffers that an instance starts with.
  void open();
  void close();

  const StreamId stream;
  CUstream_st* const handle;
  const bool owns_stream;
  BackendBuffer result{MemoryKind::pinned, "Kokkos::InternalScratchUnified"};
  BackendBuffer flags{MemoryKind::device, "Kokkos::InternalScratchFlags"};
  BackendBuffer partial_results{MemoryKind::device, "Kokkos::InternalScratchSpace"};
  BackendBuffer functor{MemoryKind::device, "Kokkos::InternalScratchFunctor"};
  BackendBuffer team_scratch{MemoryKind::device, "Kokkos::SimulatedGPUSpace::TeamScratchMemory"};
};

}  // namespace kbudget::detail::gpu::driver
