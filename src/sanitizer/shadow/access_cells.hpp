#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <deque>
#include <functional>
#include <map>
#include <memory>
#include <optional>
#include <unordered_map>
#include <vector>

#include "sanitizer/shadow/access.hpp"
#include "sanitizer/shadow/byte_map.hpp"
#include "sanitizer/shadow/cell.hpp"
#include "sanitizer/shadow/huge_pages.hpp"
#include "sanitizer/shadow/interned.hpp"

namespace kbudget::detail {

/// The shadow memory that the hooks write: for each element, a cell in each layer that its page has needed.
///
/// A page's cells are as wide as its narrowest access. Only the pages that a View has begun first and last have cells
/// of their own. The rest share them with all that look alike but for an offset in their strands, so a regular pass
/// over memory takes little room, and stays in the processor's cache.
class AccessCells {
 public:
  class Page;

 private:
  using Cells = std::vector<Cell, HugePageAllocator<Cell>>;
  /// Which bytes some cells cover, and from which sites. It outlasts a launch, since the next is likely to look alike.
  struct SitePattern {
    std::unique_ptr<const PagePattern> sites;
    ByteMap::SharedPattern values;  ///< Only within `take`.
  };
  using SitePatterns = Interned<std::vector<SiteNumber>, SitePattern>;
  struct CellFacts {
    std::array<SitePatterns::Entry*, 2> sites;  ///< Of all accesses, and of the inputs.
    InternedEntry<Cells, CellFacts>* follower;  ///< What came next in the same View and layer, the last time.
  };
  using SharedCells = Interned<Cells, CellFacts>;
  /// Each View has its own, so that one which is read at random does not keep the pages of the others open.
  struct OpenPages {
    std::deque<Page*> oldest_first;
    std::array<SharedCells::Entry*, layer_count> last_shared{};
    std::size_t most = 4;     ///< So few that their cells stay in the nearest cache.
    std::size_t spared = 32;  ///< This many more new pages stay open for good, so a small View shares none.
  };

 public:
  class Page {
   public:
    [[nodiscard]] ByteRange range() const { return ByteRange::page_at(address_); }
    [[nodiscard]] std::size_t cell_bytes() const { return std::size_t{1} << shift_; }
    [[nodiscard]] std::size_t index_of(Address address) const { return (address - address_) >> shift_; }
    /// Zeros for a layer that it lacks. The page is open.
    [[nodiscard]] const Cell* operator[](Layer layer) const {
      return has(layer) ? layers_[static_cast<std::size_t>(layer)].own : zeros.data();
    }
    [[nodiscard]] bool has(Layer layer) const { return ((present_ >> static_cast<unsigned>(layer)) & 1U) != 0; }

   private:
    friend AccessCells;

    /// By `is_open_`.
    union Place {
      Cell* own;
      SharedCells::Entry* shared;
    };

    Address address_ = 0;
    std::uint8_t shift_ = 0;
    std::uint8_t present_ = 0;  ///< A bit for each layer.
    bool is_open_ = true;
    Strand offset_ = 0;             ///< Of the strands in shared cells.
    OpenPages* of_view_ = nullptr;  ///< Null for a page with no access.
    std::array<Place, layer_count> layers_{};
  };

  /// The first cells of an access. Only those of its own direction may be changed.
  struct Found {
    Cell* reads;
    Cell* writes;
  };
  /// What `take` gives of one layer.
  struct Selection {
    Layer layer;
    bool only_inputs;
  };

  AccessCells();

  /// Whether the page of an aligned access is at hand, and has cells of this width for it. A page that has only reads
  /// is the most usual, and is found only if that is asked for.
  template <std::size_t CellBytes, std::size_t Bytes, Access How, bool HasOnlyReads = false>
  [[gnu::always_inline]] bool find(Address address, Found& found) const {
    const std::size_t slot = slot_of(address);
    const Address offset =
        tag_of(address, __builtin_ctzll(CellBytes), HasOnlyReads) - tags_[static_cast<std::size_t>(How)][slot];
    if (__builtin_expect((offset & ~(page_bytes - Bytes)) != 0, 0)) return false;
    const auto at = [&](Cell* first) __attribute__((always_inline)) {
      return reinterpret_cast<Cell*>(reinterpret_cast<char*>(first) + (offset * (sizeof(Cell) / CellBytes)));
    };
    found = {at(reads_[slot]), at(writes_[slot])};
    return true;
  }

  /// Null unless it is at hand.
  [[gnu::always_inline]] [[nodiscard]] const Page* page_at(Address address) const {
    const Page* const page = pages_at_hand_[slot_of(address)];
    return page != nullptr && address - page->address_ < page_bytes ? page : nullptr;
  }
  /// The page of `part`, at hand and with cells that `part` covers wholly. It stays open until a later page is opened.
  /// `view` is any number that is the same for all pages of a View.
  Page& open(ByteRange part, Address view, Strand now, bool& is_new);
  /// Gives an open page the layer if it lacks it.
  Cell* change(Page& page, Layer layer) {
    if (!page.has(layer)) add_layer(page, layer);
    return page.layers_[static_cast<std::size_t>(layer)].own;
  }
  /// The page of `address`.
  void forget(Address address);

  /// 0 if there is none.
  [[nodiscard]] Cell at(Address address, Layer layer) const;
  [[nodiscard]] std::size_t pages() const { return page_count_; }

  /// Gives the accesses of each selection, with a value for each site, and starts anew.
  std::vector<ByteMap> take(const std::vector<Selection>& selections,
                            const std::function<ShadowValue(SiteNumber)>& value_of);

 private:
  static constexpr std::size_t group_pages = 16;
  static constexpr std::size_t slot_count = std::size_t{1} << 16U;
  // Arrays of a power of two would put the entries of one slot in one set of the processor's cache.
  template <class Entry>
  using BySlot = std::array<Entry, slot_count + 72>;
  static const std::array<Cell, page_bytes> zeros;

  static constexpr std::size_t slot_of(Address address) { return address / page_bytes % slot_count; }
  // No other page of the slot lies that near, so one subtraction checks the page, the width and the alignment.
  static constexpr Address tag_of(Address page, unsigned shift, bool has_only_reads) {
    return page + ((shift + (has_only_reads ? 1 : 5)) * page_bytes);
  }
  // It fits no address of the slot. One value for all slots would fit some, as 0 does those just below a null pointer.
  static constexpr Address no_tag(std::size_t slot) { return (slot + (slot_count / 2)) * page_bytes; }

  static constexpr Address group_of(Address address) { return address / page_bytes / group_pages; }
  static constexpr std::size_t place_in_group(Address address) { return address / page_bytes % group_pages; }

  /// Null if it has no access.
  [[nodiscard]] const Page* any_page_at(Address address) const;
  Cell* new_cells(unsigned shift);
  void free_cells(const Page& page);
  void add_layer(Page& page, Layer layer);
  void put_at_hand(Page& page);
  void put_away(const Page& page);
  /// Gives it cells of its own that are this wide.
  void unpack(Page& page, unsigned shift);
  void share(Page& page);
  SitePatterns::Entry* sites_in(const Page& page, Selection selection);

  std::array<BySlot<Address>, 2> tags_{};  ///< By access; `no_tag` unless the page has that layer.
  BySlot<Cell*> reads_{};
  BySlot<Cell*> writes_{};
  BySlot<Page*> pages_at_hand_{};
  /// Neighbouring pages. One entry for each page would cost a miss of the processor's cache for each.
  std::map<Address, std::array<Page, group_pages>> groups_;
  std::size_t page_count_ = 0;
  std::unordered_map<Address, OpenPages> open_pages_;  ///< By View.
  SharedCells shared_;
  SitePatterns sites_;
  std::array<std::vector<Cell*>, 4> spare_cells_;  ///< By shift.
};

}  // namespace kbudget::detail
