#pragma once

#include <cstddef>
#include <mutex>

#include "kbudget/simulated_gpu/driver.hpp"

namespace kbudget::detail::gpu {

/// A buffer that the CUDA backend would allocate for itself. Kokkos Tools is told of it, but it holds nothing.
class BackendBuffer {
 public:
  BackendBuffer(driver::MemoryKind kind, const char* label) : kind_(kind), label_(label) {}
  BackendBuffer(const BackendBuffer&) = delete;
  BackendBuffer& operator=(const BackendBuffer&) = delete;
  ~BackendBuffer() { release(); }

  /// Allocates again if it is smaller, or empty.
  void reserve(std::size_t bytes);
  void release();

 private:
  driver::MemoryKind kind_;
  const char* label_;
  std::size_t bytes_ = 0;
  std::mutex mutex_;
};

/// What the copies of one kbudget::SimulatedGPU share.
class Instance {
 public:
  explicit Instance(driver::InstanceId number) : id(number) {}
  Instance(const Instance&) = delete;
  Instance& operator=(const Instance&) = delete;
  ~Instance() {
    close();
    driver::destroy_instance(id);
  }

  /// Makes the buffers that an instance starts with.
  void open();
  void close();

  const driver::InstanceId id;
  BackendBuffer result{driver::MemoryKind::pinned, "Kokkos::InternalScratchUnified"};
  BackendBuffer flags{driver::MemoryKind::device, "Kokkos::InternalScratchFlags"};
  BackendBuffer partial_results{driver::MemoryKind::device, "Kokkos::InternalScratchSpace"};
  BackendBuffer functor{driver::MemoryKind::device, "Kokkos::InternalScratchFunctor"};
  BackendBuffer team_scratch{driver::MemoryKind::device, "Kokkos::SimulatedGPUSpace::TeamScratchMemory"};
};

}  // namespace kbudget::detail::gpu
