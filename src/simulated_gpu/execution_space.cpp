#include <cstdio>
#include <cstdlib>
#include <ostream>

#include "instance.hpp"
#include "kbudget/simulated_gpu/default_space.hpp"
#include "kokkos_internals.hpp"
#include "mixed_linking.hpp"

namespace kbudget {
namespace detail::gpu {
namespace {

namespace tools = Kokkos::Tools::Experimental;

struct Backend {
  Instance default_instance{driver::default_instance};
  bool initialized = false;
};

// Never destroyed, since static instances may outlive it.
Backend& backend() {
  static auto* const only = new Backend;
  return *only;
}

[[noreturn]] void stop(const std::string& message) {
  std::fputs(message.c_str(), stderr);
  std::abort();
}

void start_as_default_space() {
  const char* const allowed = std::getenv("KBUDGET_ALLOW_MIXED_LINKING");
  if (allowed == nullptr || std::string_view(allowed) != "1") {
    if (const std::string explanation = explain_mixed_linking(); !explanation.empty()) stop(explanation);
  }
  // Kokkos tells tools of the default that it was built with, and only after this. Their last word must be ours.
  Kokkos::push_finalize_hook([] { Kokkos::Tools::declareMetadata("Default Device", SimulatedGPU::name()); });
}

}  // namespace

bool register_backend(int kokkos_version, bool as_default) {
  if (kokkos_version != KOKKOS_VERSION) {
    stop("kbudget: the simulated GPU was built for Kokkos " + std::to_string(KOKKOS_VERSION) +
         ", and this program for " + std::to_string(kokkos_version) + "; build kbudget against the program's Kokkos\n");
  }
  is_default_space = is_default_space || as_default;
  // Kokkos initializes and fences in the order of these names, and host backends have lower numbers.
  static const int added = Kokkos::Impl::initialize_space_factory<SimulatedGPU>("150_SimulatedGPU");
  return added != 0;
}

void copy_and_wait(void* to, const void* from, std::size_t bytes) {
  tools::Impl::profile_fence_event<SimulatedGPU>("Kokkos::Impl::DeepCopyAsyncSimulatedGPU: Deep Copy Stream Sync",
                                                 tools::DeepCopyResourceSynchronization,
                                                 [&] { driver::copy(to, from, bytes); });
}

}  // namespace detail::gpu

namespace gpu = detail::gpu;

// It owns nothing, so that its copies count no references.
SimulatedGPU::SimulatedGPU() : instance_(std::shared_ptr<void>(), &gpu::backend().default_instance) {}

SimulatedGPU SimulatedGPU::impl_new_instance() {
  SimulatedGPU made;
  made.instance_ = std::make_shared<gpu::Instance>(gpu::driver::create_instance());
  made.instance_->open();
  return made;
}

std::uint32_t SimulatedGPU::impl_instance_id() const noexcept { return instance_->id; }

void SimulatedGPU::print_configuration(std::ostream& out, bool /*verbose*/) {
  out << "Device Execution Space:\n  KBUDGET_SIMULATED_GPU: yes\n";
}

void SimulatedGPU::fence(const std::string& label) const {
  // Kokkos' portable graph orders its nodes by fences. A CUDA graph orders them by itself, so tools see none.
  if (label.rfind("Kokkos::DefaultGraph", 0) == 0) {
    gpu::driver::fence_instance(instance_->id);
    return;
  }
  gpu::tools::Impl::profile_fence_event<SimulatedGPU>(label, gpu::tools::Impl::DirectFenceIDHandle{instance_->id},
                                                      [&] { gpu::driver::fence_instance(instance_->id); });
}

void SimulatedGPU::impl_static_fence(const std::string& label) {
  gpu::tools::Impl::profile_fence_event<SimulatedGPU>(label, gpu::tools::GlobalDeviceSynchronization,
                                                      gpu::driver::fence_device);
}

void SimulatedGPU::impl_initialize(const Kokkos::InitializationSettings& /*settings*/) {
  if (gpu::is_default_space) gpu::start_as_default_space();
  gpu::backend().default_instance.open();
  gpu::backend().initialized = true;
}

void SimulatedGPU::impl_finalize() {
  gpu::driver::fence_device();
  gpu::backend().default_instance.close();
  gpu::backend().initialized = false;
}

bool SimulatedGPU::impl_is_initialized() { return gpu::backend().initialized; }

}  // namespace kbudget
