#pragma once

#include <Kokkos_Core.hpp>
#include <cstddef>

namespace kbudget {

/// A second memory space for CPU-only builds. It lives in host memory, but its mirrors and `DualView`s are separate
/// allocations, and copies to and from them count as cross-space.
class SimulatedDeviceSpace {
 public:
  using memory_space = SimulatedDeviceSpace;
  using execution_space = Kokkos::DefaultHostExecutionSpace;
  using device_type = Kokkos::Device<execution_space, memory_space>;
  using size_type = std::size_t;

  static constexpr const char* name() { return "SimulatedDevice"; }

  [[nodiscard]] void* allocate(std::size_t bytes) const { return allocate("[unlabeled]", bytes); }
  [[nodiscard]] void* allocate(const char* label, std::size_t bytes, std::size_t logical_bytes = 0) const;
  template <class ExecutionSpace, class... Arguments, class = typename ExecutionSpace::execution_space>
  [[nodiscard]] void* allocate(const ExecutionSpace& /*space*/, Arguments... arguments) const {
    return allocate(arguments...);
  }

  void deallocate(void* memory, std::size_t bytes) const { deallocate("[unlabeled]", memory, bytes); }
  void deallocate(const char* label, void* memory, std::size_t bytes, std::size_t logical_bytes = 0) const;

 private:
  Kokkos::HostSpace host_;
};

namespace detail {

/// Host code may touch the memory, but a View of one space never aliases a View of the other.
struct AccessibleNotAssignable {
  static constexpr bool assignable = false;
  static constexpr bool accessible = true;
  static constexpr bool deepcopy = true;
};

struct MirroredOnHost {
  using Space = Kokkos::HostSpace;
  using memory_space = Kokkos::HostSpace;
  using execution_space = Kokkos::HostSpace::execution_space;
  using device_type = Kokkos::HostSpace::device_type;
};

}  // namespace detail
}  // namespace kbudget

namespace Kokkos::Impl {

template <>
struct MemorySpaceAccess<HostSpace, kbudget::SimulatedDeviceSpace> : kbudget::detail::AccessibleNotAssignable {};
template <>
struct MemorySpaceAccess<kbudget::SimulatedDeviceSpace, HostSpace> : kbudget::detail::AccessibleNotAssignable {};

template <>
struct HostMirror<kbudget::SimulatedDeviceSpace> : kbudget::detail::MirroredOnHost {};
template <class ExecutionSpace>
struct HostMirror<Device<ExecutionSpace, kbudget::SimulatedDeviceSpace>> : kbudget::detail::MirroredOnHost {};

template <class Exec>
struct DeepCopy<kbudget::SimulatedDeviceSpace, HostSpace, Exec> : DeepCopy<HostSpace, HostSpace, Exec> {
  using DeepCopy<HostSpace, HostSpace, Exec>::DeepCopy;
};
template <class Exec>
struct DeepCopy<HostSpace, kbudget::SimulatedDeviceSpace, Exec> : DeepCopy<HostSpace, HostSpace, Exec> {
  using DeepCopy<HostSpace, HostSpace, Exec>::DeepCopy;
};
template <class Exec>
struct DeepCopy<kbudget::SimulatedDeviceSpace, kbudget::SimulatedDeviceSpace, Exec>
    : DeepCopy<HostSpace, HostSpace, Exec> {
  using DeepCopy<HostSpace, HostSpace, Exec>::DeepCopy;
};

}  // namespace Kokkos::Impl

KOKKOS_IMPL_SHARED_ALLOCATION_SPECIALIZATION(kbudget::SimulatedDeviceSpace);
