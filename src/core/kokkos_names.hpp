#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "core/event.hpp"

// What Kokkos' ids and labels mean.

namespace kbudget::detail {

struct DeviceId {
  std::uint32_t backend;
  std::uint32_t device;    ///< Kokkos sends it with kernels but not with fences.
  std::uint32_t instance;  ///< 0 for a global fence.
};

DeviceId decode_device_id(std::uint32_t id);

/// In the order of Kokkos' numbers. The last, "Other", stands for any number past them.
const std::vector<std::string>& backend_names();
/// Ignores case.
std::optional<std::uint32_t> find_backend(std::string_view name);
/// Throws `Error` for an unknown name.
std::uint32_t backend_number(std::string_view name);
std::vector<std::string> backends_in(std::uint32_t mask);
bool is_host_backend(std::string_view name);

const std::vector<std::string>& known_spaces();
/// Whether the space is memory on the host's side of the bus.
bool is_host_space(std::string_view name);

/// Whether Kokkos did it on the program's behalf.
bool is_implied(const Event& event);
bool is_unnamed_fence(std::string_view label);
/// Whether the event is a cross-space copy or the trace that a host-only build leaves of one.
bool is_mirror_transfer(const Event& event);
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

}  // namespace kbudget::detail
