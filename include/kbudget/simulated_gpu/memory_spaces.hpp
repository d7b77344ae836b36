// The simulated GPU's three memory spaces, and who may reach them.
#pragma once

#include <Kokkos_Core_fwd.hpp>
#include <Kokkos_HostSpace.hpp>
#include <algorithm>
#include <cstddef>
#include <impl/Kokkos_SharedAlloc_timpl.hpp>
#include <type_traits>

#include "driver.hpp"
#include "kokkos_tools.hpp"

namespace kbudget {
class SimulatedGPU;

namespace detail::gpu {

// The CUDA backend fences the device before and after it allocates or frees shared memory.
inline void fence_if_shared(driver::MemoryKind kind, const char* label) {
  if (kind == driver::MemoryKind::shared) driver::fence(driver::all_streams, label);
}

/// Allocates, and tells Kokkos Tools of `logical_bytes`, or of `bytes` if that is 0. Throws when out of memory.
inline void* allocate(driver::MemoryKind kind, const char* label, std::size_t bytes, std::size_t logical_bytes) {
  const std::size_t reported = logical_bytes == 0 ? bytes : logical_bytes;
  fence_if_shared(kind, "Kokkos::SimulatedGPUSharedSpace::impl_allocate: Pre UVM Allocation");
  void* const memory = bytes == 0 ? nullptr : driver::allocate(kind, label, bytes, bytes - std::min(bytes, reported));
  if (bytes != 0 && memory == nullptr) Kokkos::Impl::throw_bad_alloc(space_name(kind), bytes, label);
  fence_if_shared(kind, "Kokkos::SimulatedGPUSharedSpace::impl_allocate: Post UVM Allocation");
  kokkos_tools.allocate({space_name(kind), label, memory}, reported);
  return memory;
}

inline void deallocate(driver::MemoryKind kind, const char* label, void* memory, std::size_t bytes,
                       std::size_t logical_bytes) {
  fence_if_shared(kind, "Kokkos::SimulatedGPUSharedSpace::impl_deallocate: Pre UVM Deallocation");
  kokkos_tools.deallocate({space_name(kind), label, memory}, logical_bytes == 0 ? bytes : logical_bytes);
  if (memory != nullptr) driver::deallocate(memory);
  fence_if_shared(kind, "Kokkos::SimulatedGPUSharedSpace::impl_deallocate: Post UVM Deallocation");
}

template <class Space, class ExecutionSpace, driver::MemoryKind Kind>
class MemorySpace {
 public:
  using memory_space = Space;
  using execution_space = ExecutionSpace;
  using device_type = Kokkos::Device<ExecutionSpace, Space>;
  using size_type = unsigned int;
  using index_type = int;

  static constexpr const char* name() { return space_name(Kind); }

  [[nodiscard]] void* allocate(std::size_t bytes) const { return allocate("[unlabeled]", bytes); }
  [[nodiscard]] void* allocate(const char* label, std::size_t bytes, std::size_t logical_bytes = 0) const {
    return gpu::allocate(Kind, label, bytes, logical_bytes);
  }
  template <class Instance, class = typename Instance::execution_space, class... Arguments>
  [[nodiscard]] void* allocate(const Instance& /*instance*/, Arguments... arguments) const {
    return allocate(arguments...);
  }

  void deallocate(void* memory, std::size_t bytes) const { deallocate("[unlabeled]", memory, bytes); }
  void deallocate(const char* label, void* memory, std::size_t bytes, std::size_t logical_bytes = 0) const {
    gpu::deallocate(Kind, label, memory, bytes, logical_bytes);
  }

 private:
  MemorySpace() = default;
  friend Space;
};

}  // namespace detail::gpu

/// Memory that only kernels may touch, like Kokkos::CudaSpace.
class SimulatedGPUSpace
    : public detail::gpu::MemorySpace<SimulatedGPUSpace, SimulatedGPU, detail::gpu::driver::MemoryKind::device> {
 public:
  SimulatedGPUSpace() noexcept {}  // NOLINT(modernize-use-equals-default): an aggregate could not construct its base
};

/// Memory that migrates between the host and the device, like Kokkos::CudaUVMSpace.
class SimulatedGPUSharedSpace
    : public detail::gpu::MemorySpace<SimulatedGPUSharedSpace, SimulatedGPU, detail::gpu::driver::MemoryKind::shared> {
 public:
  SimulatedGPUSharedSpace() noexcept {}  // NOLINT(modernize-use-equals-default)

  static bool available() { return true; }
};

/// Host memory that kernels may touch, like Kokkos::CudaHostPinnedSpace.
class SimulatedGPUPinnedSpace
    : public detail::gpu::MemorySpace<SimulatedGPUPinnedSpace, Kokkos::DefaultHostExecutionSpace,
                                      detail::gpu::driver::MemoryKind::pinned> {
 public:
  SimulatedGPUPinnedSpace() noexcept {}  // NOLINT(modernize-use-equals-default)
};

namespace detail::gpu {

template <class Space>
inline constexpr bool is_gpu_space =
    std::is_same_v<Space, SimulatedGPUSpace> || std::is_same_v<Space, SimulatedGPUSharedSpace> ||
    std::is_same_v<Space, SimulatedGPUPinnedSpace>;

template <bool Assignable, bool Accessible>
struct Access {
  static constexpr bool assignable = Assignable;
  static constexpr bool accessible = Accessible;
  static constexpr bool deepcopy = true;
};
using NoAccess = Access<false, false>;
using Accessible = Access<false, true>;
using Assignable = Access<true, true>;

}  // namespace detail::gpu
}  // namespace kbudget

// What the execution space of the first memory space may do with the second. Kokkos' default is no access, and no copy.
namespace Kokkos::Impl {
#define KBUDGET_SPACE_ACCESS(From, To, Kind) \
  template <>                                \
  struct MemorySpaceAccess<From, To> : kbudget::detail::gpu::Kind {}
KBUDGET_SPACE_ACCESS(HostSpace, kbudget::SimulatedGPUSpace, NoAccess);
KBUDGET_SPACE_ACCESS(HostSpace, kbudget::SimulatedGPUSharedSpace, Accessible);
KBUDGET_SPACE_ACCESS(HostSpace, kbudget::SimulatedGPUPinnedSpace, Assignable);
KBUDGET_SPACE_ACCESS(kbudget::SimulatedGPUSpace, HostSpace, NoAccess);
KBUDGET_SPACE_ACCESS(kbudget::SimulatedGPUSpace, kbudget::SimulatedGPUSharedSpace, Assignable);
KBUDGET_SPACE_ACCESS(kbudget::SimulatedGPUSpace, kbudget::SimulatedGPUPinnedSpace, Accessible);
KBUDGET_SPACE_ACCESS(kbudget::SimulatedGPUSharedSpace, HostSpace, NoAccess);
KBUDGET_SPACE_ACCESS(kbudget::SimulatedGPUSharedSpace, kbudget::SimulatedGPUSpace, Accessible);
KBUDGET_SPACE_ACCESS(kbudget::SimulatedGPUSharedSpace, kbudget::SimulatedGPUPinnedSpace, Accessible);
KBUDGET_SPACE_ACCESS(kbudget::SimulatedGPUPinnedSpace, HostSpace, Accessible);
KBUDGET_SPACE_ACCESS(kbudget::SimulatedGPUPinnedSpace, kbudget::SimulatedGPUSpace, NoAccess);
KBUDGET_SPACE_ACCESS(kbudget::SimulatedGPUPinnedSpace, kbudget::SimulatedGPUSharedSpace, Accessible);
#undef KBUDGET_SPACE_ACCESS
}  // namespace Kokkos::Impl

KOKKOS_IMPL_HOST_INACCESSIBLE_SHARED_ALLOCATION_SPECIALIZATION(kbudget::SimulatedGPUSpace);
KOKKOS_IMPL_SHARED_ALLOCATION_SPECIALIZATION(kbudget::SimulatedGPUSharedSpace);
KOKKOS_IMPL_SHARED_ALLOCATION_SPECIALIZATION(kbudget::SimulatedGPUPinnedSpace);
