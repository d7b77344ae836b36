#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <deque>
#include <functional>
#include <memory>
#include <unordered_map>
#include <vector>

#include "sanitizer/shadow/huge_pages.hpp"
#include "sanitizer/shadow/use.hpp"

namespace kbudget::detail {

/// The number of an instruction that accesses memory, with `unguarded` added unless it is atomic or under a lock.
using SiteNumber = std::uint16_t;
inline constexpr SiteNumber unguarded = 0x8000;

/// The shadow memory that the hooks write: a cell for each element, with the sites that first read and wrote it.
///
/// A page's cells are as wide as its narrowest access. Only the pages that were begun last have cells of their own.
/// The rest share them with all that look alike, so a regular pass over memory takes little room, and stays in the
/// processor's cache.
class AccessCells {
 public:
  /// The site of the write is in the upper half.
  using Cell = std::uint32_t;
  /// Whether two guarded sites have the same guard.
  using HaveOneGuard = std::function<bool(SiteNumber, SiteNumber)>;

  explicit AccessCells(HaveOneGuard have_one_guard) : have_one_guard_(std::move(have_one_guard)) {}

  /// Whether the cell can learn nothing from such an access. A read of what the use has written tells nothing.
  [[gnu::always_inline]] static bool knows(Cell cell, Access access) {
    return (cell & (access == Access::read ? in_both(unguarded) : in_half(unguarded, access))) != 0;
  }
  /// For a site that is unguarded, or for a cell that has none for this access.
  [[gnu::always_inline]] static void set(Cell& cell, Access access, SiteNumber site) {
    cell = (cell & ~in_half(0xFFFF, access)) | in_half(site, access);
  }

  /// The first cell of an aligned access, if its page is at hand and has cells of this width; or null.
  template <std::size_t CellBytes, std::size_t Bytes = CellBytes>
  [[gnu::always_inline]] Cell* find(Address address) {
    const Slot& slot = slots_[address / page_bytes % slot_count];
    const Address offset = tag_of(address, __builtin_ctzll(CellBytes)) - slot.tag;
    if (__builtin_expect((offset & ~(page_bytes - Bytes)) != 0, 0)) return nullptr;
    // Unlike an index, this takes one shift.
    auto* const cell = reinterpret_cast<Cell*>(reinterpret_cast<char*>(slot.cells) +
                                               (offset / std::max(CellBytes / sizeof(Cell), std::size_t{1}) *
                                                std::max(sizeof(Cell) / CellBytes, std::size_t{1})));
    if (cell == nullptr) __builtin_unreachable();
    return cell;
  }

  void add(ByteRange range, Access access, SiteNumber site);
  [[nodiscard]] bool has_written(ByteRange range) const;
  [[nodiscard]] std::size_t pages() const { return pages_.size(); }

  /// Gives the accesses, with a value for each site, and starts anew.
  Footprint take(const std::function<ShadowValue(SiteNumber)>& value_of);

 private:
  using Cells = std::vector<Cell, HugePageAllocator<Cell>>;

  /// What some pages look like. It outlasts a launch, since the next is likely to look the same.
  struct SharedCells {
    Cells cells;
    std::array<std::unique_ptr<const PagePattern>, 2> sites{};  ///< By access, like the next.
    std::array<ByteMap::SharedPattern, 2> values{};             ///< Only within `take`.
  };
  struct Page {
    Cells own{};
    SharedCells* shared = nullptr;
    unsigned shift = 0;  ///< A cell is for `1 << shift` bytes.
  };
  struct Slot {
    Address tag = 0;
    Cell* cells = nullptr;
  };

  static constexpr std::size_t slot_count = std::size_t{1} << 16U;
  static constexpr std::size_t least_own_pages = 64;

  static constexpr Cell in_half(SiteNumber site, Access access) {
    return access == Access::read ? site : Cell{site} << 16U;
  }
  static constexpr Cell in_both(SiteNumber site) { return in_half(site, Access::read) | in_half(site, Access::write); }
  // No other page of the slot lies that near, so one subtraction checks the page, the width and the alignment.
  static constexpr Address tag_of(Address page, unsigned shift) { return page + ((shift + 1) * page_bytes); }

  /// Gives the page cells of its own that are at most this wide, and puts it at hand.
  void open(Address address, unsigned shift);
  /// It may take `cells`.
  SharedCells& shared_like(Cells& cells);
  void share(Address address, Page& page);

  std::array<Slot, slot_count> slots_{};
  std::unordered_map<Address, Page> pages_;
  std::deque<Address> own_pages_;  ///< The oldest first.
  std::size_t most_own_pages_ = least_own_pages;
  std::unordered_multimap<std::uint64_t, SharedCells> shared_;  ///< By a hash.
  std::array<SharedCells*, 32> recently_shared_{};              ///< The latest first.
  std::size_t shared_bytes_ = 0;
  HaveOneGuard have_one_guard_;
};

}  // namespace kbudget::detail
