#pragma once

#include <cstddef>
#include <cstdint>
#include <cstring>
#include <string>

#include "simulated_gpu/tracking/range_map.hpp"

namespace kbudget::detail {

enum class MemoryKind : std::uint8_t {
  host,
  device,
  shared,  ///< Or pinned: both sides may use it.
};

struct Allocation {
  std::string label;
  std::string space;
  MemoryKind kind = MemoryKind::host;
  std::size_t header_bytes = 0;  ///< Kokkos' own, which lie before it.
  bool has_own_pages = false;    ///< It shares its first and last page with nothing but its header.
};

/// All of the simulated GPU's memory, and that of `HostSpace`.
using Allocations = RangeMap<Allocation>;

/// A host View is noticed before it has a label, so that is read from its header.
inline Allocation with_label(const Allocations::Entry& entry) {
  Allocation allocation = entry.value;
  if (allocation.kind != MemoryKind::host || allocation.header_bytes == 0) return allocation;
  const ByteRange field{entry.range.begin - allocation.header_bytes + sizeof(void*), entry.range.begin};
  const auto* const text = static_cast<const char*>(field.data());
  allocation.label.assign(text, strnlen(text, field.size()));
  return allocation;
}

}  // namespace kbudget::detail
