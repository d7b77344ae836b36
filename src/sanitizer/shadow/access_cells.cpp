#include "sanitizer/shadow/access_cells.hpp"

#include <algorithm>
#include <string_view>
#include <utility>

namespace kbudget::detail {
namespace {

SiteNumber site_in(AccessCells::Cell cell, Access access) {
  return static_cast<SiteNumber>(access == Access::read ? cell : cell >> 16U);
}

template <class Cells>
std::uint64_t hash_of_cells(const Cells& cells) {
  return std::hash<std::string_view>()({reinterpret_cast<const char*>(cells.data()), cells.size() * sizeof(cells[0])});
}

}  // namespace

AccessCells::SharedCells& AccessCells::shared_like(Cells& cells) {
  // Hashing takes far longer than comparing, and a kernel goes through a few arrays in the same way page after page.
  const auto is_same = [&](const SharedCells* it) { return it != nullptr && it->cells == cells; };
  auto* recent = std::find_if(recently_shared_.begin(), recently_shared_.end(), is_same);
  if (recent == recently_shared_.end()) {
    const std::uint64_t hash = hash_of_cells(cells);
    const auto [first, last] = shared_.equal_range(hash);
    auto same = std::find_if(first, last, [&](const auto& entry) { return is_same(&entry.second); });
    if (same == last) {
      shared_bytes_ += cells.size() * sizeof(Cell);
      same = shared_.emplace(hash, SharedCells{std::exchange(cells, {})});
    }
    *--recent = &same->second;
  }
  std::rotate(recently_shared_.begin(), recent, recent + 1);
  return *recently_shared_.front();
}

void AccessCells::share(Address address, Page& page) {
  if (Slot& slot = slots_[address / page_bytes % slot_count]; slot.cells == page.own.data()) slot = {};
  page.shared = &shared_like(page.own);
  page.own = Cells();
}

void AccessCells::open(Address address, unsigned shift) {
  Page& page = pages_.try_emplace(address, Page{{}, nullptr, shift}).first->second;
  const bool had_own = !page.own.empty();
  if (!had_own || shift < page.shift) {
    shift = std::min(shift, page.shift);
    Cells cells(page_bytes >> shift);
    if (const Cells& old = page.shared != nullptr ? page.shared->cells : page.own; !old.empty()) {
      for (std::size_t i = 0; i < cells.size(); ++i) cells[i] = old[i >> (page.shift - shift)];
    }
    // The program has come back to it, so it works on more pages at a time.
    if (page.shared != nullptr) most_own_pages_ += 2;
    page = {std::move(cells), nullptr, shift};
  }
  if (!had_own) own_pages_.push_back(address);
  if (own_pages_.size() > most_own_pages_) {
    share(own_pages_.front(), pages_.at(own_pages_.front()));
    own_pages_.pop_front();
  }
  slots_[address / page_bytes % slot_count] = {tag_of(address, page.shift), page.own.data()};
}

void AccessCells::add(ByteRange range, Access access, SiteNumber site) {
  for (; !range.empty(); range.begin = ByteRange::page_at(range.begin).end) {
    const ByteRange page = ByteRange::page_at(range.begin);
    const ByteRange part = range.within(page);
    const auto widest = static_cast<unsigned>(__builtin_ctzll(part.begin | part.end | 8U));
    const Slot& slot = slots_[page.begin / page_bytes % slot_count];
    const auto shift_at_hand = [&] { return (slot.tag - tag_of(page.begin, 0)) / page_bytes; };
    if (shift_at_hand() > widest) open(page.begin, widest);
    Cell* const first = slot.cells + (part.begin % page_bytes >> shift_at_hand());
    std::for_each_n(first, part.size() >> shift_at_hand(), [&](Cell& cell) {
      const SiteNumber old = site_in(cell, access);
      if (knows(cell, access) || old == site) return;
      if (old == 0 || (site & unguarded) != 0) {
        set(cell, access, site);
      } else if (!have_one_guard_(old, site)) {
        set(cell, access, site | unguarded);
      }
    });
  }
}

bool AccessCells::has_written(ByteRange range) const {
  for (Address at = range.begin; at < range.end;) {
    const auto found = pages_.find(ByteRange::page_at(at).begin);
    if (found == pages_.end()) return false;
    const Page& page = found->second;
    const Cells& cells = page.shared != nullptr ? page.shared->cells : page.own;
    if (site_in(cells[at % page_bytes >> page.shift], Access::write) == 0) return false;
    at = ((at >> page.shift) + 1) << page.shift;
  }
  return true;
}

Footprint AccessCells::take(const std::function<ShadowValue(SiteNumber)>& value_of) {
  for (const Address address : own_pages_) share(address, pages_.at(address));
  own_pages_.clear();
  most_own_pages_ = least_own_pages;
  std::vector<std::pair<Address, const Page*>> sorted;
  sorted.reserve(pages_.size());
  for (const auto& [address, page] : pages_) sorted.emplace_back(address, &page);
  std::sort(sorted.begin(), sorted.end());

  constexpr std::size_t most_kept_bytes = std::size_t{8} << 20U;
  const bool keeps_shared = shared_bytes_ <= most_kept_bytes;
  Footprint footprint;
  for (const auto& [address, page] : sorted) {
    SharedCells& shared = *page->shared;
    for (const Access access : {Access::read, Access::write}) {
      const auto half = static_cast<std::size_t>(access);
      if (!shared.sites[half]) {
        std::vector<ShadowValue> sites(shared.cells.size());
        for (std::size_t i = 0; i < sites.size(); ++i) sites[i] = site_in(shared.cells[i], access);
        shared.sites[half] = std::make_unique<const PagePattern>(sites, page->shift);
      }
      if (shared.sites[half]->palette().size() == 1) continue;
      if (!shared.values[half]) {
        shared.values[half] = std::make_shared<const PagePattern>(
            shared.sites[half]->translated([&](ShadowValue site) { return value_of(static_cast<SiteNumber>(site)); }));
      }
      footprint.of(access).append_page(address, shared.values[half]);
    }
    if (!keeps_shared) shared.cells = Cells();
  }
  for (const auto& entry : sorted) entry.second->shared->values = {};
  // Clearing a table takes as long as it once was large.
  if (pages_.bucket_count() > 8 * (pages_.size() + least_own_pages)) pages_ = decltype(pages_)();
  pages_.clear();
  if (!keeps_shared) {
    shared_.clear();
    recently_shared_ = {};
    shared_bytes_ = 0;
  }
  return footprint;
}

}  // namespace kbudget::detail
