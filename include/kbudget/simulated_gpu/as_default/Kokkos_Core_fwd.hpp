// Comes before Kokkos' header of this name on the include path, and makes the simulated GPU the default.
#pragma once
#pragma GCC system_header

#ifndef KBUDGET_SIMULATED_GPU
#define KBUDGET_SIMULATED_GPU 1
#endif

namespace kbudget {
class SimulatedGPU;
class SimulatedGPUSpace;
class SimulatedGPUSharedSpace;
class SimulatedGPUPinnedSpace;
}  // namespace kbudget

// View<double*> would have one mangled name whatever the default space is. With a tag, code that was built without the
// simulated GPU cannot be handed such a View, and can be found.
namespace Kokkos {
template <class DataType, class... Properties>
class [[gnu::abi_tag("built_for_kbudget_simulated_gpu")]] View;
template <class... Properties>
class [[gnu::abi_tag("built_for_kbudget_simulated_gpu")]] RangePolicy;
}  // namespace Kokkos

// Kokkos' library knows of no device, so the driver answers in its place.
namespace Kokkos {
int device_id() noexcept __asm__("kbudget_device_id");
int num_devices() noexcept __asm__("kbudget_num_devices");
}  // namespace Kokkos

// Kokkos chooses these three from closed lists, so its choices are declared under other names.
#define DefaultExecutionSpace DefaultExecutionSpaceOfTheCpuBuild
#define SharedSpace SharedSpaceOfTheCpuBuild
#define SharedHostPinnedSpace SharedHostPinnedSpaceOfTheCpuBuild
#include_next <Kokkos_Core_fwd.hpp>
#undef DefaultExecutionSpace
#undef SharedSpace
#undef SharedHostPinnedSpace

namespace Kokkos {
using DefaultExecutionSpace = kbudget::SimulatedGPU;
using SharedSpace = kbudget::SimulatedGPUSharedSpace;
using SharedHostPinnedSpace = kbudget::SimulatedGPUPinnedSpace;
}  // namespace Kokkos
