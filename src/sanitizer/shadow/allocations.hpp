#pragma once

#include <cstddef>
#include <cstdint>
#include <cstring>
#include <memory>
#include <string>

#include "sanitizer/shadow/byte_map.hpp"
#include "sanitizer/shadow/range_map.hpp"
#include "sanitizer/shadow/view_shape.hpp"

namespace kbudget::detail {

/// Whose code may touch some memory.
enum class Side : std::uint8_t { host, device, both };

struct Allocation {
  mutable std::string label;
  std::string space;
  Side side = Side::host;
  std::size_t header_bytes = 0;              ///< Kokkos' own, which lie before it.
  bool has_own_pages = false;                ///< It shares its first and last page with nothing but its header.
  std::shared_ptr<const ViewShape> shape{};  ///< Known only after the allocation, if at all.
};

/// All of the simulated GPU's memory, and that of `HostSpace`.
using Allocations = RangeMap<Allocation>;

/// An allocation, or the other host memory between two.
struct MemoryPart {
  ByteRange range;
  const Allocation* allocation = nullptr;

  [[nodiscard]] Side side() const { return allocation != nullptr ? allocation->side : Side::host; }

  /// A host View is noticed before it has a label, so that is read from its header when it is first asked for.
  [[nodiscard]] std::string label() const {
    if (allocation == nullptr) return "";
    if (side() == Side::host && allocation->header_bytes != 0 && allocation->label.empty()) {
      const ByteRange field{range.begin - allocation->header_bytes + sizeof(void*), range.begin};
      const auto* const text = static_cast<const char*>(field.data());
      allocation->label.assign(text, strnlen(text, field.size()));
    }
    return allocation->label;
  }
};

inline MemoryPart part_at(const Allocations& allocations, Address address) {
  const auto* const entry = allocations.find(address);
  return entry != nullptr ? MemoryPart{entry->range, &entry->value} : MemoryPart{allocations.uniform_around(address)};
}

/// Visits each part in which one of the maps has a byte, in ascending order.
template <class Visit>
void for_each_part(const Allocations& allocations, const ByteMap& some, const ByteMap& others, const Visit& visit) {
  for (ByteRange rest = ByteRange::everything(); !rest.empty();) {
    const auto first_of = [&](const ByteMap& map) { return map.first_in(rest).value_or(ByteRun{{rest.end, 0}}); };
    const Address first = std::min(first_of(some).range.begin, first_of(others).range.begin);
    if (first == rest.end) return;
    const MemoryPart part = part_at(allocations, first);
    visit(part);
    rest.begin = part.range.end;
  }
}

}  // namespace kbudget::detail
