#include "kbudget/simulated_device.hpp"

#define KOKKOS_IMPL_PUBLIC_INCLUDE
#include <impl/Kokkos_SharedAlloc_timpl.hpp>

namespace kbudget {

void* SimulatedDeviceSpace::allocate(const char* label, std::size_t bytes, std::size_t logical_bytes) const {
  return host_.impl_allocate(label, bytes, logical_bytes, Kokkos::Tools::make_space_handle(name()));
}

void SimulatedDeviceSpace::deallocate(const char* label, void* memory, std::size_t bytes,
                                      std::size_t logical_bytes) const {
  host_.impl_deallocate(label, memory, bytes, logical_bytes, Kokkos::Tools::make_space_handle(name()));
}

}  // namespace kbudget

KOKKOS_IMPL_SHARED_ALLOCATION_RECORD_EXPLICIT_INSTANTIATION(kbudget::SimulatedDeviceSpace);
