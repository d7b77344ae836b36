// The simulated GPU's execution space and its instances.
#pragma once

#include <Kokkos_Layout.hpp>
#include <Kokkos_ScratchSpace.hpp>
#include <array>
#include <cstdint>
#include <functional>
#include <impl/Kokkos_ExecSpaceManager.hpp>
#include <impl/Kokkos_HostSharedPtr.hpp>
#include <impl/Kokkos_InitializationSettings.hpp>
#include <ostream>
#include <stdexcept>
#include <string>
#include <vector>

#include "default_space.hpp"
#include "memory_spaces.hpp"
#include "switches.hpp"

namespace Kokkos {
void push_finalize_hook(std::function<void()> f);  // NOLINT(readability-redundant-declaration): Kokkos' comes later

namespace Impl {
enum class ManageStream : bool { no, yes };
}  // namespace Impl
}  // namespace Kokkos

namespace kbudget {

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
  SimulatedGPU() = default;
  /// An instance on a CUDA stream. If it manages the stream, its last copy destroys that.
  SimulatedGPU(CUstream_st* stream, Kokkos::Impl::ManageStream manages)
      : SimulatedGPU(detail::gpu::driver::create_instance(stream, manages == Kokkos::Impl::ManageStream::yes),
                     Owned()) {}
  SimulatedGPU(CUstream_st* stream, bool manages) : SimulatedGPU(stream, Kokkos::Impl::ManageStream{manages}) {}
  explicit SimulatedGPU(CUstream_st* stream) : SimulatedGPU(stream, false) {}
#ifdef KOKKOS_ENABLE_DEPRECATED_CODE_4
  template <class Stream, class = std::enable_if_t<std::is_same_v<Stream, CUstream_st>>>
  SimulatedGPU(Stream* stream) : SimulatedGPU(stream, false) {}
#endif
  // No moves, so that an instance is never left empty.
  SimulatedGPU(const SimulatedGPU&) = default;
  SimulatedGPU& operator=(const SimulatedGPU&) = default;
  ~SimulatedGPU() = default;

  static const char* name() { return "SimulatedGPU"; }
  static int concurrency() { return detail::gpu::resident_threads; }
  static void print_configuration(std::ostream& out, bool /*verbose*/ = false) {
    out << "Device Execution Space:\n  KBUDGET_SIMULATED_GPU: yes\n";
  }
  void fence(const std::string& label = "Kokkos::SimulatedGPU::fence(): Unnamed Instance Fence") const {
    // Kokkos' portable graph orders its nodes by fences. A CUDA graph orders them by itself, so tools see none.
    detail::gpu::driver::fence(impl_instance_id(),
                               label.rfind("Kokkos::DefaultGraph", 0) == 0 ? nullptr : label.c_str());
  }

  // NOLINTBEGIN(readability-convert-member-functions-to-static): they are as Kokkos::Cuda has them
  [[nodiscard]] CUstream_st* cuda_stream() const { return detail::gpu::driver::stream_handle(impl_instance()); }
  [[nodiscard]] int cuda_device() const { return 0; }
  [[nodiscard]] const cudaDeviceProp& cuda_device_prop() const { return detail::gpu::driver::device_properties(); }
  // NOLINTEND(readability-convert-member-functions-to-static)

  friend bool operator==(const SimulatedGPU& a, const SimulatedGPU& b) {
    return a.instance_.get() == b.instance_.get();
  }
  friend bool operator!=(const SimulatedGPU& a, const SimulatedGPU& b) { return !(a == b); }

  // For Kokkos and the backend.
  static void impl_initialize(const Kokkos::InitializationSettings& /*settings*/) {
    detail::gpu::driver::initialize(detail::gpu::kokkos_tools, detail::gpu::is_default_space);
    // Kokkos tells tools of the default that it was built with, and only after this. Their last word must be ours.
    if (detail::gpu::is_default_space)
      Kokkos::push_finalize_hook([] { Kokkos::Tools::declareMetadata("Default Device", name()); });
  }
  static void impl_finalize() { detail::gpu::driver::finalize(); }
  static bool impl_is_initialized() { return detail::gpu::driver::is_initialized(); }
  static void impl_static_fence(const std::string& label) {
    detail::gpu::driver::fence(detail::gpu::driver::all_streams, label.c_str());
  }
  static int impl_hardware_thread_id() noexcept { return detail::gpu::driver::hardware_thread_id(); }
  static SimulatedGPU impl_new_instance() { return {detail::gpu::driver::create_instance(), Owned()}; }
  [[nodiscard]] std::uint32_t impl_instance_id() const noexcept {
    return detail::gpu::driver::stream_id(impl_instance());
  }
  [[nodiscard]] detail::gpu::driver::Instance& impl_instance() const noexcept {
    return instance_ ? *instance_ : detail::gpu::driver::default_instance();
  }

 private:
  struct Owned {};

  SimulatedGPU(detail::gpu::driver::Instance* made, Owned /*tag*/) {
    if (made == nullptr) throw std::runtime_error("Kokkos::Cuda is constructed from a stream that does not exist");
    instance_ = {made, &detail::gpu::driver::destroy_instance};
  }

  /// Empty for the default instance. Copies in a kernel count no references.
  Kokkos::Impl::HostSharedPtr<detail::gpu::driver::Instance> instance_;
};

}  // namespace kbudget

template <>
struct Kokkos::Tools::Experimental::DeviceTypeTraits<kbudget::SimulatedGPU> {
  static constexpr DeviceType id = static_cast<DeviceType>(kbudget::detail::gpu::device_type);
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

namespace kbudget::detail::gpu {

/// Adds the backend to those that Kokkos initializes and fences.
inline bool register_backend(bool as_default, bool is_mpi_gpu_aware) {
  is_default_space = is_default_space || as_default;
  if (!is_mpi_gpu_aware) driver::assume_mpi_without_gpu();
  // Kokkos initializes and fences in the order of these names, and host backends have lower numbers.
  static const int added = Kokkos::Impl::initialize_space_factory<SimulatedGPU>("150_SimulatedGPU");
  return added != 0;
}

// NOLINTBEGIN(bugprone-throwing-static-initialization)
#ifdef KBUDGET_SIMULATED_GPU
inline const bool registered_as_default = register_backend(true, KBUDGET_IS_ON(KBUDGET_GPU_AWARE_MPI));
#else
inline const bool registered = register_backend(false, KBUDGET_IS_ON(KBUDGET_GPU_AWARE_MPI));
#endif
// NOLINTEND(bugprone-throwing-static-initialization)

}  // namespace kbudget::detail::gpu
