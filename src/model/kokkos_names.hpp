#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "model/event.hpp"

// What Kokkos' ids and labels mean.

namespace kbudget::detail {

struct DeviceId {
  std::uint32_t backend;
  std::uint32_t device;    ///< Kokkos sends it with kernels but not with fences.
  std::uint32_t instance;  ///< 0 for a global fence.
};

DeviceId decode_device_id(std::uint32_t id);

/// Kokkos' own by their numbers, then "Other" for any number past them, then "SimulatedGPU".
const std::vector<std::string>& backend_names();
/// Ignores case. "NextSilicon" is "Other", since its number means something else before Kokkos 5.2.
std::optional<std::uint32_t> find_backend(std::string_view name);
/// Throws `Error` for an unknown name.
std::uint32_t backend_number(std::string_view name);
bool is_host_backend(std::string_view name);

const std::vector<std::string>& known_spaces();
/// The GPU backend that a memory space comes with, or "".
std::string backend_of_space(std::string_view space);
/// Whether the space is memory on the host's side of the bus.
bool is_host_space(std::string_view name);
/// These two say whether a copy crosses the bus, and which way.
bool moves_to_device(const Event& event);
bool moves_to_host(const Event& event);
/// Whether a copy, fill or allocation puts work into a device's queue. An allocation does so to write its header.
bool runs_on_device(const Event& event);

constexpr std::string_view unlabeled_allocation = "[unlabeled]";
/// The label that the simulated GPU gives to device memory from `cudaMalloc`.
constexpr const char* cuda_allocation = "cudaMalloc";

/// Whether Kokkos did it on the program's behalf.
bool is_implied(const Event& event);
bool is_unnamed_fence(std::string_view label);
/// On a host backend such a fence exists only because device memory is host memory there, or only on that backend. It
/// would hide a race that a GPU build has.
bool is_particular_to_host_build(std::string_view fence);

/// Whether this is the first global fence of a `deep_copy` with no instance.
bool starts_blocking_copy(const Event& fence);

/// How the label starts of the fence that is all that `create_mirror_view_and_copy` does on a host-only build.
inline constexpr std::string_view mirror_and_copy_fence = "Kokkos::create_mirror_view_and_copy: fence";

/// Whether the event is a cross-space copy or the trace that a host-only build leaves of one.
bool is_mirror_transfer(const Event& event);
bool reads_into_scalar(const Event& event);
/// Whether a `deep_copy` with this source writes one value everywhere.
bool looks_like_fill(std::string_view source_space, std::string_view source_label);

enum class FenceRole : std::uint8_t {
  ordinary,
  for_tool,      ///< Never counted.
  inert,         ///< Would not wait for the program's work on a GPU, so it covers nothing and is never needless.
  part_of_fill,  ///< This and the next belong to the `deep_copy` around them, and are never needless.
  part_of_copy,
};

FenceRole fence_role(std::string_view label, std::uint32_t id);
/// Whether a fence that arrives inside a launch waits for that very kernel. All others there come before it.
bool waits_for_result(std::string_view fence);

/// The bytes between the address of a View's allocation and its data.
inline constexpr std::size_t view_header_bytes = 128;
/// Whether this kernel fills the View with that label at its allocation.
bool initializes(std::string_view kernel, std::string_view view);
bool is_kokkos_own_view(std::string_view label);

}  // namespace kbudget::detail
