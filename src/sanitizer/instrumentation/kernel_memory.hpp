#pragma once

#include <array>
#include <unordered_set>
#include <vector>

#include "sanitizer/shadow/access_cells.hpp"
#include "sanitizer/shadow/known_memory.hpp"
#include "sanitizer/shadow/range_map.hpp"

namespace kbudget::detail::sanitizer {

/// What the running kernel knows of the memory that it touches. It asks the checker once for each area.
class KernelMemory {
 public:
  explicit KernelMemory(AccessCells& cells) : cells_(cells) {}

  /// It lasts until `clear`. Null for the host memory that stands in for registers.
  const KnownMemory* at(Address address) {
    const Recent& recent = recent_[address / page_bytes % recent_.size()];
    return recent.area.contains(address) ? recent.memory : find(address);
  }
  /// Whether an access there would not end the program.
  bool can_touch(Address address, const KnownMemory& memory);

  /// For a page that the kernel touches for the first time: marks the cells that are unwritten or outside the View.
  void prepare(AccessCells::Page& page, const KnownMemory& memory);
  /// The bytes of `range` that may be unwritten, given its cells.
  ByteMap maybe_unwritten(const AccessCells::Page& page, ByteRange range, const KnownMemory& memory);

  /// Until `clear`, unless it `lasts`.
  void add_registers(ByteRange range, bool lasts);
  void remove_lasting_registers(ByteRange range);
  /// `data` is in a block of the arena.
  void add_scratch(ByteRange data, int level);
  /// For the end of the team that had it.
  void forget_scratch(ByteRange data);
  void clear();

 private:
  struct Recent {
    ByteRange area;
    const KnownMemory* memory = nullptr;
  };
  struct Area {
    KnownMemory memory;
    ByteMap unwritten;  ///< Before the kernel.
  };

  const KnownMemory* find(Address address);
  const Area& area_at(Address address);

  AccessCells& cells_;
  std::array<Recent, 64> recent_{};
  RangeMap<Area> areas_;
  ByteMap registers_;
  ByteMap lasting_registers_;
  ByteRange mapped_arena_;
  std::unordered_set<Address> mapped_pages_;  ///< Of the host.
  std::vector<Address> scratch_pages_;
};

}  // namespace kbudget::detail::sanitizer
