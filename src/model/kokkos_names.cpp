#include "model/kokkos_names.hpp"

#include <algorithm>

#include "kbudget/error.hpp"
#include "util/text.hpp"

namespace kbudget::detail {
namespace {

constexpr std::uint32_t private_copy_stream = 0xFFFFFF;
constexpr std::uint32_t other_backend = 9;
constexpr std::uint32_t simulated_gpu_backend = 10;
constexpr std::uint32_t simulated_gpu_device_type = 83;
constexpr std::string_view host_copy_fence = "Kokkos::Impl::DeepCopy<HostSpace, HostSpace";

bool is_implied_fence(std::string_view label) {
  return !is_unnamed_fence(label) &&
         starts_with_any(label, {"Kokkos::", "HostSpace fence", "HostSpace::", "SharedAllocationRecord<",
                                 "HostInaccessibleSharedAllocationRecord",
                                 "Bitset::", "DynamicView::", "MemoryPool::", "fill_random:"});
}

// A kernel without a label is named after its functor's type, mangled before Kokkos 4.5. For a reduction with several
// results that type is Kokkos' wrapper around the user's functor.
bool is_implied_kernel(std::string_view label) {
  return starts_with_any(label,
                         {"Kokkos::", "N6Kokkos", "ZN6Kokkos", "remove_if_stage2_parfor", "unique_step3_parfor"}) &&
         !contains(label, "CombinedReductionFunctorWrapper") && !contains(label, "CombinedFunctorReducer");
}

// Memory that comes straight from a memory space or from CUDA has none.
bool has_view_header(std::string_view label) { return label != unlabeled_allocation && label != cuda_allocation; }

}  // namespace

DeviceId decode_device_id(std::uint32_t id) {
  const std::uint32_t type = id >> 24U;
  const std::uint32_t backend =
      type == simulated_gpu_device_type ? simulated_gpu_backend : std::min(type, other_backend);
  if ((id & private_copy_stream) == private_copy_stream) return {backend, 0, private_copy_stream};
  return {backend, (id >> 17U) & 0x7FU, id & 0x1FFFFU};
}

const std::vector<std::string>& backend_names() {
  // Never destroyed, like all state that callbacks use: Kokkos may be finalized by an exit handler.
  static const auto* const names = new std::vector<std::string>{
      "Serial", "OpenMP", "Cuda", "HIP", "OpenMPTarget", "HPX", "Threads", "SYCL", "OpenACC", "Other", "SimulatedGPU"};
  return *names;
}

std::optional<std::uint32_t> find_backend(std::string_view name) {
  const std::string wanted = lower_case(name);
  for (std::uint32_t number = 0; number < backend_names().size(); ++number) {
    if (lower_case(backend_names()[number]) == wanted) return number;
  }
  return wanted == "nextsilicon" ? std::optional(other_backend) : std::nullopt;
}

std::uint32_t backend_number(std::string_view name) {
  if (const auto number = find_backend(name)) return *number;
  const std::string hint = did_you_mean(name, backend_names());
  throw Error("unknown backend " + quote(name) + (hint.empty() ? "; use one of " + join(backend_names(), ", ") : hint));
}

std::vector<std::string> BackendSet::names() const {
  std::vector<std::string> names;
  for (std::uint32_t number = 0; number < backend_names().size(); ++number) {
    if (overlaps(BackendSet(number))) names.push_back(backend_names()[number]);
  }
  return names;
}

bool is_host_backend(std::string_view name) {
  return name == "Serial" || name == "OpenMP" || name == "Threads" || name == "HPX";
}

const std::vector<std::string>& known_spaces() {
  static const auto* const names = new std::vector<std::string>{"Host",
                                                                "Cuda",
                                                                "CudaUVM",
                                                                "CudaHostPinned",
                                                                "HIP",
                                                                "HIPHostPinned",
                                                                "HIPManaged",
                                                                "SYCLDeviceUSM",
                                                                "SYCLSharedUSM",
                                                                "SYCLHostUSM",
                                                                "OpenMPTargetSpace",
                                                                "OpenACCSpace",
                                                                "SimulatedDevice",
                                                                "SimulatedGPU",
                                                                "SimulatedGPUShared",
                                                                "SimulatedGPUPinned"};
  return *names;
}

std::string backend_of_space(std::string_view space) {
  for (const char* backend : {"Cuda", "HIP", "SYCL", "OpenMPTarget", "OpenACC", "NextSilicon", "SimulatedGPU"}) {
    if (starts_with(space, backend)) return backend;
  }
  return "";
}

bool is_host_space(std::string_view name) { return contains(name, "Host") || ends_with(name, "Pinned"); }

bool moves_to_device(const Event& event) {
  return event.kind == Kind::copy && is_host_space(event.source_space) && !is_host_space(event.space);
}

bool moves_to_host(const Event& event) {
  return event.kind == Kind::copy && !is_host_space(event.source_space) && is_host_space(event.space);
}

bool runs_on_device(const Event& event) {
  if (event.kind != Kind::allocation) {
    return !backend_of_space(event.space).empty() || !backend_of_space(event.source_space).empty();
  }
  const bool host_can_write_header = is_host_space(event.space) || contains(event.space, "UVM") ||
                                     contains(event.space, "Managed") || contains(event.space, "Shared");
  return !backend_of_space(event.space).empty() && !host_can_write_header && !is_implied(event) &&
         has_view_header(event.label);
}

bool is_implied(const Event& event) {
  if (event.kind == Kind::fence) return is_implied_fence(event.label);
  if (event.kind == Kind::kernel) return is_implied_kernel(event.label);
  return (event.kind == Kind::allocation || event.kind == Kind::initialization) && is_kokkos_own_view(event.label);
}

bool is_kokkos_own_view(std::string_view label) {
  return starts_with_any(label, {"Kokkos::", "DualView::modified_flags", "GraphNodeKernel global memory",
                                 "FixedBlockSizeMemPool_blocks", "UniqueToken::m_buffer_view"});
}

bool initializes(std::string_view kernel, std::string_view view) {
  constexpr std::string_view start = "Kokkos::View::initialization [";
  return starts_with(kernel, start) && starts_with(kernel.substr(start.size()), view);
}

bool is_unnamed_fence(std::string_view label) {
  return label == "Kokkos::fence: Unnamed Global Fence" ||
         (ends_with(label, "Unnamed Instance Fence") && !contains(label, "Internal") &&
          !contains(label, "ThreadsExec"));
}

bool is_particular_to_host_build(std::string_view fence) {
  return starts_with_any(fence, {"HostSpace fence", "HostSpace::impl_deallocate", "Kokkos::HostSpace::impl_deallocate",
                                 "Kokkos::Impl::hostspace_parallel_deepcopy", host_copy_fence,
                                 "Kokkos::DualView<>::sync", "Kokkos::ThreadsInternal::fence",
                                 "Kokkos::ThreadsExec::fence", "Kokkos::Experimental::HPX: fence due to forced"});
}

bool starts_blocking_copy(const Event& fence) {
  return fence.is_global_fence() && starts_with(fence.label, "Kokkos::deep_copy: ") && !contains(fence.label, "post");
}

bool is_mirror_transfer(const Event& event) {
  if (event.kind == Kind::fence) return starts_with(event.label, mirror_and_copy_fence);
  return event.crosses_spaces() || (event.kind == Kind::copy && event.self_copy);
}

bool reads_into_scalar(const Event& event) {
  return event.kind == Kind::copy && looks_like_fill(event.space, event.label);
}

bool looks_like_fill(std::string_view source_space, std::string_view source_label) {
  return source_space == "Host" && (source_label == "Scalar" || source_label == "(none)");
}

FenceRole fence_role(std::string_view label, std::uint32_t id) {
  if (starts_with(label, "Kokkos::Tools::")) return FenceRole::for_tool;
  const DeviceId where = decode_device_id(id);
  if (contains(label, ": Debug Only Check for") || where.instance == private_copy_stream ||
      (is_host_backend(backend_names()[where.backend]) && is_particular_to_host_build(label))) {
    return FenceRole::inert;
  }
  if (starts_with(label, "Kokkos::deep_copy: scalar copy")) return FenceRole::part_of_fill;
  return starts_with_any(label, {"Kokkos::deep_copy: ", host_copy_fence}) ? FenceRole::part_of_copy
                                                                          : FenceRole::ordinary;
}

bool waits_for_result(std::string_view fence) {
  return starts_with_any(fence, {"Kokkos::Impl::ParallelReduce<", "Kokkos::Impl::ParallelScan"}) &&
         contains(lower_case(fence), "result");
}

}  // namespace kbudget::detail
