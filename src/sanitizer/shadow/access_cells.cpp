#include "sanitizer/shadow/access_cells.hpp"

#include <algorithm>
#include <cstring>
#include <utility>

namespace kbudget::detail {
namespace {

// The widest cells are of 8 bytes. A loop of a known length is vectorized.
constexpr std::size_t fewest_cells = page_bytes / 8;

// A load waits for an earlier store whose address ends in the same 12 bits, so cells must not lie as their data do.
constexpr std::size_t spacing = 40;

constexpr std::size_t most_spare_cells = 256;

#ifdef __x86_64__
#define KBUDGET_WIDE_VECTORS [[gnu::target_clones("avx2", "default")]]
#else
#define KBUDGET_WIDE_VECTORS
#endif

// With no branch, for vectors.
constexpr Cell moved_by(Cell cell, Strand by) { return cell + (by & (0 - (cell << 1U >> 63U))); }

KBUDGET_WIDE_VECTORS void move_strands(Cell* cells, std::size_t count, Strand by) {
  for (; count > 0; count -= fewest_cells, cells += fewest_cells) {
    for (std::size_t i = 0; i < fewest_cells; ++i) cells[i] = moved_by(cells[i], by);
  }
}

KBUDGET_WIDE_VECTORS bool are_moved(const Cell* cells, const Cell* originals, std::size_t count, Strand by) {
  Cell differences = 0;
  for (; count > 0; count -= fewest_cells, cells += fewest_cells, originals += fewest_cells) {
    for (std::size_t i = 0; i < fewest_cells; ++i) differences |= cells[i] ^ moved_by(originals[i], by);
  }
  return differences == 0;
}

KBUDGET_WIDE_VECTORS void copy_sites(const Cell* __restrict cells, SiteNumber* __restrict sites, std::size_t count,
                                     unsigned needed_bit) {
  for (; count > 0; count -= fewest_cells, cells += fewest_cells, sites += fewest_cells) {
    for (std::size_t i = 0; i < fewest_cells; ++i) sites[i] = site_of(cells[i] & (0 - ((cells[i] >> needed_bit) & 1U)));
  }
}

template <class Visit>
void for_each_layer(const AccessCells::Page& page, const Visit& visit) {
  for (unsigned layer = 0; layer < layer_count; ++layer) {
    if (page.has(static_cast<Layer>(layer))) visit(layer);
  }
}

}  // namespace

const std::array<Cell, page_bytes> AccessCells::zeros{};

AccessCells::AccessCells() {
  for (std::size_t slot = 0; slot < slot_count; ++slot) tags_[0][slot] = tags_[1][slot] = no_tag(slot);
}

void AccessCells::put_at_hand(Page& page) {
  const std::size_t slot = slot_of(page.address_);
  const auto tag_for = [&](Layer layer) {
    return page.has(layer) ? tag_of(page.address_, page.shift_, !page.has(Layer::write)) : no_tag(slot);
  };
  tags_[0][slot] = tag_for(Layer::read);
  tags_[1][slot] = tag_for(Layer::write);
  reads_[slot] = const_cast<Cell*>(page[Layer::read]);
  writes_[slot] = const_cast<Cell*>(page[Layer::write]);
  pages_at_hand_[slot] = &page;
}

void AccessCells::put_away(const Page& page) {
  const std::size_t slot = slot_of(page.address_);
  if (pages_at_hand_[slot] != &page) return;
  tags_[0][slot] = tags_[1][slot] = no_tag(slot);
  pages_at_hand_[slot] = nullptr;
}

Cell* AccessCells::new_cells(unsigned shift) {
  std::vector<Cell*>& spare = spare_cells_[shift];
  if (spare.empty()) return HugePageAllocator<Cell>().allocate((page_bytes >> shift) + spacing);
  Cell* const cells = spare.back();
  spare.pop_back();
  return cells;
}

void AccessCells::free_cells(const Page& page) {
  if (!page.is_open_) return;
  for_each_layer(page, [&](unsigned layer) {
    std::vector<Cell*>& spare = spare_cells_[page.shift_];
    if (spare.size() < most_spare_cells) {
      spare.push_back(page.layers_[layer].own);
    } else {
      HugePageAllocator<Cell>().deallocate(page.layers_[layer].own, (page_bytes >> page.shift_) + spacing);
    }
  });
}

void AccessCells::add_layer(Page& page, Layer layer) {
  Cell* const cells = page.layers_[static_cast<std::size_t>(layer)].own = new_cells(page.shift_);
  std::memset(cells, 0, sizeof(Cell) * page_bytes >> page.shift_);
  page.present_ = static_cast<std::uint8_t>(page.present_ | (1U << static_cast<unsigned>(layer)));
  put_at_hand(page);
}

void AccessCells::share(Page& page) {
  put_away(page);
  const Page open = page;
  for_each_layer(page, [&](unsigned layer) {
    Cell* const own = open.layers_[layer].own;
    const std::size_t count = page_bytes >> page.shift_;
    SharedCells::Entry*& last = page.of_view_->last_shared[layer];
    SharedCells::Entry* same = last != nullptr ? last->facts.follower : nullptr;
    if (same == nullptr || same->elements.size() != count ||
        !are_moved(own, same->elements.data(), count, page.offset_)) {
      move_strands(own, count, 0 - page.offset_);
      same = &shared_.like(own, count);
      if (last != nullptr) last->facts.follower = same;
    }
    page.layers_[layer].shared = last = same;
  });
  page.is_open_ = false;
  free_cells(open);
}

void AccessCells::unpack(Page& page, unsigned shift) {
  const Page old = page;
  for_each_layer(page, [&](unsigned layer) {
    const Cell* const from = old.is_open_ ? old.layers_[layer].own : old.layers_[layer].shared->elements.data();
    Cell* const cells = page.layers_[layer].own = new_cells(shift);
    for (std::size_t i = 0; i < page_bytes >> shift; ++i) cells[i] = from[i >> (old.shift_ - shift)];
    if (!old.is_open_) move_strands(cells, page_bytes >> shift, page.offset_);
  });
  page.shift_ = static_cast<std::uint8_t>(shift);
  page.is_open_ = true;
  free_cells(old);
}

AccessCells::Page& AccessCells::open(ByteRange part, Address view, Strand now, bool& is_new) {
  const auto widest = static_cast<unsigned>(__builtin_ctzll(part.begin | part.end | 8U));
  const Address address = ByteRange::page_at(part.begin).begin;
  is_new = false;
  if (Page* const near = pages_at_hand_[slot_of(address)];
      near != nullptr && near->address_ == address && near->shift_ <= widest) {
    return *near;
  }
  // A pass over a View needs no search.
  const Page* const before = place_in_group(address) > 0 ? page_at(address - page_bytes) : nullptr;
  Page& page = before != nullptr ? const_cast<Page&>(before[1]) : groups_[group_of(address)][place_in_group(address)];
  is_new = page.of_view_ == nullptr;
  if (is_new) page.of_view_ = &open_pages_[view];
  OpenPages& of_view = *page.of_view_;
  if (is_new && of_view.spared > 0) {
    --of_view.spared;
  } else if (is_new || !page.is_open_) {
    of_view.oldest_first.push_back(&page);
  }
  if (is_new) {
    ++page_count_;
    page.address_ = address;
    page.shift_ = static_cast<std::uint8_t>(widest);
    page.offset_ = now & ~strand_bit & ~part_bits;
  } else if (!page.is_open_ || widest < page.shift_) {
    // The program has come back to it, so it works on more pages at a time.
    if (!page.is_open_) of_view.most += 2;
    unpack(page, std::min<unsigned>(widest, page.shift_));
  }
  if (of_view.oldest_first.size() > of_view.most) {
    share(*of_view.oldest_first.front());
    of_view.oldest_first.pop_front();
  }
  put_at_hand(page);
  return page;
}

const AccessCells::Page* AccessCells::any_page_at(Address address) const {
  const auto group = groups_.find(group_of(address));
  if (group == groups_.end()) return nullptr;
  const Page& page = group->second[place_in_group(address)];
  return page.of_view_ != nullptr ? &page : nullptr;
}

void AccessCells::forget(Address address) {
  auto* const page = const_cast<Page*>(any_page_at(address));
  if (page == nullptr) return;
  put_away(*page);
  free_cells(*page);
  std::deque<Page*>& open = page->of_view_->oldest_first;
  if (const auto entry = std::find(open.rbegin(), open.rend(), page); entry != open.rend())
    open.erase(std::next(entry).base());
  *page = {};
  --page_count_;
}

Cell AccessCells::at(Address address, Layer layer) const {
  const Page* const found = any_page_at(address);
  if (found == nullptr) return 0;
  const Page& page = *found;
  if (page.is_open_ || !page.has(layer)) return page[layer][page.index_of(address)];
  const Cell cell = page.layers_[static_cast<std::size_t>(layer)].shared->elements[page.index_of(address)];
  return moved_by(cell, page.offset_);
}

AccessCells::SitePatterns::Entry* AccessCells::sites_in(const Page& page, Selection selection) {
  if (!page.has(selection.layer)) return nullptr;
  const Page::Place place = page.layers_[static_cast<std::size_t>(selection.layer)];
  SitePatterns::Entry* unshared = nullptr;
  SitePatterns::Entry*& sites = page.is_open_ ? unshared : place.shared->facts.sites[selection.only_inputs ? 1 : 0];
  if (sites != nullptr) return sites;
  std::array<SiteNumber, page_bytes> numbers;  // NOLINT(cppcoreguidelines-pro-type-member-init)
  const std::size_t count = page_bytes >> page.shift_;
  copy_sites(page.is_open_ ? place.own : place.shared->elements.data(), numbers.data(), count,
             static_cast<unsigned>(__builtin_ctzll(selection.only_inputs ? is_input : strand_bit)));
  sites = &sites_.like(numbers.data(), count);
  if (!sites->facts.sites) {
    sites->facts.sites = std::make_unique<const PagePattern>(
        std::vector<ShadowValue>(sites->elements.begin(), sites->elements.end()), page.shift_);
  }
  return sites;
}

std::vector<ByteMap> AccessCells::take(const std::vector<Selection>& selections,
                                       const std::function<ShadowValue(SiteNumber)>& value_of) {
  std::vector<ByteMap> maps(selections.size());
  std::vector<SitePattern*> translated;
  const auto take_page = [&](const Page& page) {
    put_away(page);
    for (std::size_t i = 0; i < selections.size(); ++i) {
      SitePatterns::Entry* const found = sites_in(page, selections[i]);
      if (found == nullptr || found->facts.sites->palette().size() == 1) continue;
      SitePattern& pattern = found->facts;
      if (!pattern.values) {
        pattern.values = std::make_shared<const PagePattern>(
            pattern.sites->translated([&](ShadowValue site) { return value_of(static_cast<SiteNumber>(site)); }));
        translated.push_back(&pattern);
      }
      maps[i].append_page(page.address_, pattern.values);
    }
    free_cells(page);
  };
  for (const auto& [number, group] : groups_) {
    for (const Page& page : group) {
      if (page.of_view_ != nullptr) take_page(page);
    }
  }
  for (SitePattern* const pattern : translated) pattern->values = nullptr;

  groups_.clear();
  page_count_ = 0;
  open_pages_ = decltype(open_pages_)();
  shared_.clear();
  constexpr std::size_t most_kept_bytes = std::size_t{4} << 20U;
  if (sites_.bytes() > most_kept_bytes) sites_.clear();
  return maps;
}

}  // namespace kbudget::detail
