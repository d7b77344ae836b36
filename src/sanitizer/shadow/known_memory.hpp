#pragma once

#include <memory>
#include <string>

#include "sanitizer/shadow/places.hpp"
#include "sanitizer/shadow/view_shape.hpp"

namespace kbudget::detail {

struct Shadow;

/// What some addresses are for.
struct KnownMemory {
  ByteRange area;  ///< All the addresses that this holds for.
  ByteRange data;  ///< Of a View, without the margins that it has in the arena; or empty.
  std::string label{};
  std::string space{};
  std::shared_ptr<const ViewShape> shape{};
  bool is_on_gpu = false;
  bool is_in_arena = false;
  bool is_scratch = false;
  PlaceId freed_at = 0;
  std::size_t header_bytes = 0;   ///< Before `data`. Kokkos uses them, though never in a kernel.
  mutable bool was_read = false;  ///< By the running kernel, whose copy this is.

  /// Whether a program may touch these bytes, if it is on their side.
  [[nodiscard]] bool allows(ByteRange range) const { return !is_in_arena || (freed_at == 0 && data.contains(range)); }
  [[nodiscard]] bool has_numbers() const { return shape && shape->has_numbers; }
  /// As in `HazardExample`.
  [[nodiscard]] std::string element_at(Address address) const;
  /// "its extent is 100", or "it has 800 bytes"
  [[nodiscard]] std::string describe_size() const;
};

KnownMemory memory_at(const Shadow& shadow, Address address);

}  // namespace kbudget::detail
