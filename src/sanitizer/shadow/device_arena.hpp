#pragma once

#include <cstddef>
#include <deque>
#include <map>

#include "sanitizer/shadow/range_map.hpp"

namespace kbudget::detail {

/// The addresses of the simulated GPU's memory. They lie far from the heap, so no index of 32 bits leads from a View to
/// the program's other data or to kbudget's. Each block has a wide margin, and its addresses rest long after its end.
class DeviceArena {
 public:
  /// The first byte of a new block, aligned to a page; or 0 if the addresses have run out.
  Address allocate(std::size_t bytes);
  /// False if no block is there.
  bool free(Address first);

  /// The block at `address` with its margins, whether it is freed or not; or nothing.
  [[nodiscard]] ByteRange area_at(Address address) const;
  [[nodiscard]] ByteRange all() const { return all_; }
  /// Where an access does not fault.
  [[nodiscard]] ByteRange mapped() const { return mapped_; }

 private:
  void reserve();

  bool has_tried_ = false;
  ByteRange all_;
  ByteRange mapped_;
  RangeMap<bool> areas_;
  std::map<std::size_t, std::deque<ByteRange>> resting_;  ///< By size, the oldest first.
};

/// Whether the process has any memory there.
bool is_mapped(Address address);

}  // namespace kbudget::detail
