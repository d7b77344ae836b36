#include "core/kokkos_names.hpp"

#include <algorithm>

#include "core/text.hpp"
#include "kbudget/error.hpp"

namespace kbudget::detail {
namespace {

constexpr std::uint32_t private_copy_stream = 0xFFFFFF;

bool is_implied_fence(std::string_view label) {
  return !is_unnamed_fence(label) &&
         starts_with_any(label, {"Kokkos::", "HostSpace fence", "HostSpace::", "SharedAllocationRecord<",
                                 "HostInaccessibleSharedAllocationRecord",
                                 "Bitset::", "DynamicView::", "MemoryPool::", "fill_random:"});
}

// Only host memory, a host backend or a debug build has these, so they would hide a race that a GPU release build has.
bool is_particular_to_build(std::string_view fence) {
  return contains(fence, ": Debug Only Check for Execution Error") ||
         starts_with_any(fence,
                         {"HostSpace fence", "HostSpace::impl_deallocate", "Kokkos::Impl::hostspace_parallel_deepcopy",
                          "Kokkos::Impl::DeepCopy<HostSpace, HostSpace", "Kokkos::ThreadsInternal::fence",
                          "Kokkos::ThreadsExec::fence", "Kokkos::Experimental::HPX: fence due to forced"});
}

// A kernel without a label is named after its functor's type, mangled before Kokkos 4.5. For a reduction with several
// results that type is Kokkos' wrapper around the user's functor.
bool is_implied_kernel(std::string_view label) {
  return starts_with_any(label,
                         {"Kokkos::", "N6Kokkos", "ZN6Kokkos", "remove_if_stage2_parfor", "unique_step3_parfor"}) &&
         !contains(label, "CombinedReductionFunctorWrapper") && !contains(label, "CombinedFunctorReducer");
}

}  // namespace

DeviceId decode_device_id(std::uint32_t id) {
  const auto other = static_cast<std::uint32_t>(backend_names().size() - 1);
  const std::uint32_t backend = std::min(id >> 24U, other);
  if ((id & private_copy_stream) == private_copy_stream) return {backend, 0, private_copy_stream};
  return {backend, (id >> 17U) & 0x7FU, id & 0x1FFFFU};
}

const std::vector<std::string>& backend_names() {
  // Never destroyed, like all state that callbacks use: Kokkos may be finalized by an exit handler.
  static const auto* const names = new std::vector<std::string>{"Serial", "OpenMP",  "Cuda", "HIP",     "OpenMPTarget",
                                                                "HPX",    "Threads", "SYCL", "OpenACC", "Other"};
  return *names;
}

std::optional<std::uint32_t> find_backend(std::string_view name) {
  const std::string wanted = lower_case(name);
  for (std::uint32_t number = 0; number < backend_names().size(); ++number) {
    if (lower_case(backend_names()[number]) == wanted) return number;
  }
  return std::nullopt;
}

std::uint32_t backend_number(std::string_view name) {
  if (const auto number = find_backend(name)) return *number;
  const std::string hint = did_you_mean(name, backend_names());
  throw Error("unknown backend " + quote(name) + (hint.empty() ? "; use one of " + join(backend_names(), ", ") : hint));
}

std::vector<std::string> backends_in(std::uint32_t mask) {
  std::vector<std::string> names;
  for (std::uint32_t number = 0; number < backend_names().size(); ++number) {
    if (((mask >> number) & 1U) != 0) names.push_back(backend_names()[number]);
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
                                                                "SimulatedDevice"};
  return *names;
}

bool is_host_space(std::string_view name) { return contains(name, "Host"); }

bool is_implied(const Event& event) {
  if (event.kind == Kind::fence) return is_implied_fence(event.label);
  if (event.kind == Kind::kernel) return is_implied_kernel(event.label);
  return event.kind == Kind::allocation &&
         starts_with_any(event.label, {"Kokkos::", "DualView::modified_flags", "GraphNodeKernel global memory",
                                       "FixedBlockSizeMemPool_blocks"});
}

bool is_unnamed_fence(std::string_view label) {
  return label == "Kokkos::fence: Unnamed Global Fence" ||
         (ends_with(label, "Unnamed Instance Fence") && !contains(label, "Internal") &&
          !contains(label, "ThreadsExec"));
}

bool is_mirror_transfer(const Event& event) {
  if (event.kind == Kind::fence) return starts_with(event.label, "Kokkos::create_mirror_view_and_copy: fence");
  return event.crosses_spaces() || (event.kind == Kind::copy && event.self_copy);
}

bool looks_like_fill(std::string_view source_space, std::string_view source_label) {
  return source_space == "Host" && (source_label == "Scalar" || source_label == "(none)");
}

FenceRole fence_role(std::string_view label, std::uint32_t id) {
  if (starts_with(label, "Kokkos::Tools::")) return FenceRole::for_tool;
  if (is_particular_to_build(label) || decode_device_id(id).instance == private_copy_stream) return FenceRole::inert;
  if (starts_with(label, "Kokkos::deep_copy: scalar copy")) return FenceRole::part_of_fill;
  return starts_with(label, "Kokkos::deep_copy: ") ? FenceRole::part_of_copy : FenceRole::ordinary;
}

}  // namespace kbudget::detail
