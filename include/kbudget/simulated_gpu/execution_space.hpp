// The simulated GPU's execution space and its instances.
#pragma once

#include <Kokkos_Layout.hpp>
#include <Kokkos_ScratchSpace.hpp>
#include <array>
#include <cstdint>
#include <impl/Kokkos_InitializationSettings.hpp>
#include <impl/Kokkos_Profiling_Interface.hpp>
#include <iosfwd>
#include <memory>
#include <string>
#include <vector>

#include "memory_spaces.hpp"

namespace kbudget {
namespace detail::gpu {

class Instance;

/// The limits of the device, which are those of an NVIDIA A100.
inline constexpr int resident_threads = 108 * 2048;
inline constexpr int max_team_size = 1024;
inline constexpr int warp_size = 32;
inline constexpr std::size_t shared_bytes_per_team = 49152;

/// Adds the backend to those that Kokkos initializes and fences. Aborts if the library was built for another Kokkos.
bool register_backend(int kokkos_version, bool as_default);

// In a header, so that the linker keeps the library even in a program that only fences.
#ifdef KBUDGET_SIMULATED_GPU
inline const bool registered_as_default = register_backend(KOKKOS_VERSION, true);
#else
// NOLINTNEXTLINE(bugprone-throwing-static-initialization)
inline const bool registered = register_backend(KOKKOS_VERSION, false);
#endif

}  // namespace detail::gpu

/// An execution space that runs on the CPU, and has the memory, layout, instances and events of Kokkos::Cuda.
class SimulatedGPU {
 public:
  using execution_space = SimulatedGPU;
  using memory_space = SimulatedGPUSpace;
  using device_type = Kokkos::Device<SimulatedGPU, SimulatedGPUSpace>;
  using size_type = memory_space::size_type;
  using index_type = memory_space::index_type;
  using array_layout = Kokkos::LayoutLeft;
  using scratch_memory_space = Kokkos::ScratchMemorySpace<SimulatedGPU>;

  /// The default instance. Kokkos::Experimental::partition_space() makes others.
  SimulatedGPU();
  // No moves, so that an instance is never left empty.
  SimulatedGPU(const SimulatedGPU&) = default;
  SimulatedGPU& operator=(const SimulatedGPU&) = default;
  ~SimulatedGPU() = default;

  static const char* name() { return "SimulatedGPU"; }
  static int concurrency() { return detail::gpu::resident_threads; }
  static void print_configuration(std::ostream& out, bool verbose = false);
  void fence(const std::string& label = "Kokkos::SimulatedGPU::fence(): Unnamed Instance Fence") const;

  friend bool operator==(const SimulatedGPU& a, const SimulatedGPU& b) { return a.instance_ == b.instance_; }
  friend bool operator!=(const SimulatedGPU& a, const SimulatedGPU& b) { return !(a == b); }

  // For Kokkos and the backend.
  static void impl_initialize(const Kokkos::InitializationSettings& settings);
  static void impl_finalize();
  static bool impl_is_initialized();
  static void impl_static_fence(const std::string& label);
  /// Within a kernel: a number below concurrency() that no other running thread has.
  static int impl_hardware_thread_id() noexcept;
  static SimulatedGPU impl_new_instance();
  [[nodiscard]] std::uint32_t impl_instance_id() const noexcept;
  [[nodiscard]] detail::gpu::Instance& impl_instance() const noexcept { return *instance_; }

 private:
  std::shared_ptr<detail::gpu::Instance> instance_;
};

}  // namespace kbudget

template <>
struct Kokkos::Tools::Experimental::DeviceTypeTraits<kbudget::SimulatedGPU> {
  static constexpr DeviceType id = static_cast<DeviceType>(83);  // far from the numbers of Kokkos' own backends
  static int device_id(const kbudget::SimulatedGPU& /*instance*/) { return 0; }
};

template <>
struct Kokkos::Impl::MemorySpaceAccess<kbudget::SimulatedGPUSpace, kbudget::SimulatedGPU::scratch_memory_space>
    : kbudget::detail::gpu::Accessible {
  static constexpr bool deepcopy = false;
};

namespace Kokkos::Experimental {

/// One new instance for each weight. As on CUDA, the weights' values do not matter.
template <class Weight>
std::vector<kbudget::SimulatedGPU> partition_space(const kbudget::SimulatedGPU& /*whole*/,
                                                   const std::vector<Weight>& weights) {
  static_assert(std::is_arithmetic_v<Weight>, "the weights of partition_space must be numbers");
  std::vector<kbudget::SimulatedGPU> parts(weights.size());
  for (auto& part : parts) part = kbudget::SimulatedGPU::impl_new_instance();
  return parts;
}

template <class... Weights>
auto partition_space(const kbudget::SimulatedGPU& /*whole*/, Weights... /*weights*/) {
  static_assert((std::is_arithmetic_v<Weights> && ...), "the weights of partition_space must be numbers");
#if __has_include(<impl/Kokkos_PartitionSpace.hpp>)  // the releases in which it returns an array
  std::array<kbudget::SimulatedGPU, sizeof...(Weights)> parts;
#else
  std::vector<kbudget::SimulatedGPU> parts(sizeof...(Weights));
#endif
  for (auto& part : parts) part = kbudget::SimulatedGPU::impl_new_instance();
  return parts;
}

}  // namespace Kokkos::Experimental
