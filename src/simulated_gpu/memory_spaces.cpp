#include <string>

#include "kokkos_internals.hpp"

namespace kbudget::detail::gpu {
namespace {

// The CUDA backend fences the device before and after it allocates or frees shared memory.
void fence_if_shared(driver::MemoryKind kind, const char* when) {
  if (kind == driver::MemoryKind::shared)
    SimulatedGPU::impl_static_fence(std::string("Kokkos::SimulatedGPUSharedSpace::") + when);
}

}  // namespace

void* allocate(driver::MemoryKind kind, const char* label, std::size_t bytes, std::size_t logical_bytes) {
  const std::size_t reported = logical_bytes == 0 ? bytes : logical_bytes;
  fence_if_shared(kind, "impl_allocate: Pre UVM Allocation");
  void* const memory =
      bytes == 0 ? nullptr
                 : driver::allocate({kind, space_name(kind), label, bytes, bytes - std::min(bytes, reported)});
  if (bytes != 0 && memory == nullptr) Kokkos::Impl::throw_bad_alloc(space_name(kind), bytes, label);
  fence_if_shared(kind, "impl_allocate: Post UVM Allocation");
  if (Kokkos::Tools::profileLibraryLoaded())
    Kokkos::Tools::allocateData(Kokkos::Tools::make_space_handle(space_name(kind)), label, memory, reported);
  return memory;
}

void deallocate(driver::MemoryKind kind, const char* label, void* memory, std::size_t bytes,
                std::size_t logical_bytes) {
  fence_if_shared(kind, "impl_deallocate: Pre UVM Deallocation");
  if (Kokkos::Tools::profileLibraryLoaded())
    Kokkos::Tools::deallocateData(Kokkos::Tools::make_space_handle(space_name(kind)), label, memory,
                                  logical_bytes == 0 ? bytes : logical_bytes);
  if (memory != nullptr) driver::deallocate(kind, memory, bytes);
  fence_if_shared(kind, "impl_deallocate: Post UVM Deallocation");
}

}  // namespace kbudget::detail::gpu

KOKKOS_IMPL_HOST_INACCESSIBLE_SHARED_ALLOCATION_RECORD_EXPLICIT_INSTANTIATION(kbudget::SimulatedGPUSpace);
KOKKOS_IMPL_SHARED_ALLOCATION_RECORD_EXPLICIT_INSTANTIATION(kbudget::SimulatedGPUSharedSpace);
KOKKOS_IMPL_SHARED_ALLOCATION_RECORD_EXPLICIT_INSTANTIATION(kbudget::SimulatedGPUPinnedSpace);
