#include "sanitizer/shadow/access_cells.hpp"

#include <algorithm>
#include <cstring>
#include <string_view>
#include <utility>

namespace kbudget::detail {
namespace {

SiteNumber site_in(AccessCells::Cell cell, Access access) {
  return static_cast<SiteNumber>(access == Access::read ? cell : cell >> 16U);
}

// Several sums at once take a fraction of the time of a general hash, and this runs for each page of each launch.
std::uint64_t hash_of_cells(const std::vector<AccessCells::Cell>& cells) {
  constexpr std::size_t lanes = 16;
  std::array<std::uint32_t, lanes> sums{};
  std::array<std::uint32_t, lanes> sums_of_sums{};
  for (std::size_t i = 0; i < cells.size(); i += lanes) {
    for (std::size_t lane = 0; lane < lanes; ++lane) {
      sums[lane] += cells[i + lane];
      sums_of_sums[lane] += sums[lane] ^ (sums_of_sums[lane] >> 3U);
    }
  }
  return std::hash<std::string_view>()({reinterpret_cast<const char*>(sums_of_sums.data()), sizeof(sums_of_sums)});
}

}  // namespace

AccessCells::Cells AccessCells::new_cells(unsigned shift) {
  if (spare_[shift].empty()) return Cells(page_bytes >> shift);
  Cells cells = std::move(spare_[shift].back());
  spare_[shift].pop_back();
  std::memset(cells.data(), 0, cells.size() * sizeof(Cell));
  return cells;
}

void AccessCells::share(Address address, Page& page) {
  if (Slot& slot = slots_[address / page_bytes % slot_count]; slot.cells == page.own.data()) slot = {};
  const std::uint64_t hash = hash_of_cells(page.own);
  const auto [first, last] = shared_.equal_range(hash);
  auto same = std::find_if(first, last, [&](const auto& entry) { return entry.second.cells == page.own; });
  if (same == last) {
    shared_bytes_ += page.own.size() * sizeof(Cell);
    same = shared_.emplace(hash, SharedCells{std::move(page.own)});
  } else if (spare_[page.shift].size() < 4 * least_own_pages) {
    spare_[page.shift].push_back(std::move(page.own));
  }
  page.own = Cells();
  page.shared = &same->second;
}

void AccessCells::open(Address address, unsigned shift) {
  Page& page = pages_.try_emplace(address, Page{{}, nullptr, shift}).first->second;
  const bool had_own = !page.own.empty();
  if (!had_own || shift < page.shift) {
    shift = std::min(shift, page.shift);
    Cells cells = new_cells(shift);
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
  slots_[address / page_bytes % slot_count] = {tag_of(address, std::size_t{1} << page.shift), page.own.data()};
}

void AccessCells::add(ByteRange range, Access access, SiteNumber site) {
  for (; !range.empty(); range.begin = ByteRange::page_at(range.begin).end) {
    const ByteRange page = ByteRange::page_at(range.begin);
    const ByteRange part = range.within(page);
    const auto widest = static_cast<unsigned>(__builtin_ctzll(part.begin | part.end | 8U));
    const Slot& slot = slots_[page.begin / page_bytes % slot_count];
    const auto shift_at_hand = [&] { return static_cast<unsigned>(__builtin_ctzll(slot.tag)) - 5; };
    if (slot.cells == nullptr || !page.contains(slot.tag) || shift_at_hand() > widest) open(page.begin, widest);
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
    shared_bytes_ = 0;
  }
  return footprint;
}

}  // namespace kbudget::detail
