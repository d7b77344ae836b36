#include "simulated_gpu/tracking/access_log.hpp"

#include <algorithm>
#include <cstring>
#include <utility>

namespace kbudget::detail {
namespace {

static_assert(__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__ && sizeof(Address) == 8);

constexpr unsigned smallest_table_bits = 6;
constexpr std::size_t bits_always_kept = 2048;

}  // namespace

AccessLog::AccessLog() {
  all_set_.fill(0xFF);
  clear_table(smallest_table_bits);
}

std::vector<AccessLog::Page> AccessLog::clear_table(unsigned size_bits) {
  std::vector<Page> pages;
  pages.reserve(page_count_);
  for (auto slot = slots_.begin(); pages.size() < page_count_; ++slot) {
    if (!slot->is_free()) pages.push_back(std::exchange(*slot, {}));
  }
  slots_.resize(std::size_t{1} << size_bits);
  shift_ = 64 - size_bits;
  return pages;
}

std::size_t AccessLog::slot_of(Address number) const {
  std::size_t index = first_slot(number);
  while (!slots_[index].is_free() && slots_[index].number != number) index = (index + 1) & (slots_.size() - 1);
  return index;
}

void AccessLog::share_full_bits() {
  for (Page& page : slots_) {
    for (Bits*& bits : page.by_access) {
      if (bits == nullptr || bits == &all_set_ || (*bits != all_set_ && (bits == &all_clear_ || *bits != all_clear_)))
        continue;
      spare_bits_.push_back(std::exchange(bits, bits->front() == 0 ? &all_clear_ : &all_set_));
      spare_bits_.back()->fill(0);
    }
  }
  // Looking again is worth it only after about as much work as this look took.
  next_sharing_ = std::max(owned_bits_.size() - spare_bits_.size(), page_count_ / 8) * 2;
}

AccessLog::Bits* AccessLog::new_bits() {
  if (spare_bits_.empty() && owned_bits_.size() >= std::max(next_sharing_, bits_always_kept)) share_full_bits();
  if (spare_bits_.empty()) return owned_bits_.emplace_back(std::make_unique<Bits>()).get();
  Bits* const bits = spare_bits_.back();
  spare_bits_.pop_back();
  return bits;
}

const AccessLog::Page& AccessLog::page_for(Address number, Access access) {
  if (slots_[slot_of(number)].is_free()) {
    if ((page_count_ + 1) * 2 > slots_.size()) {
      for (const Page& page : clear_table(64 - shift_ + 1)) slots_[slot_of(page.number)] = page;
    }
    ++page_count_;
    slots_[slot_of(number)] = {number, {&all_clear_, &all_clear_}};
  }
  // The page in use moves to its first slot, where `try_add` looks. No free slot lies between the two.
  Page& page = slots_[first_slot(number)];
  std::swap(page, slots_[slot_of(number)]);
  if (page.bits(access) == &all_clear_) page.by_access[static_cast<std::size_t>(access)] = new_bits();
  return page;
}

void AccessLog::add(ByteRange range, Access access) {
  ++accesses_;
  for (Address at = range.begin; at < range.end;) {
    const Page& page = page_for(at / page_bytes, access);
    for (const Address end = std::min(range.end, (page.number + 1) * page_bytes); at < end;) {
      const std::size_t bytes = std::min(8 - (at % 8), end - at);
      page.mark(at % page_bytes, bytes, access);
      at += bytes;
    }
  }
}

bool AccessLog::has_written(ByteRange range) const {
  for (Address at = range.begin; at < range.end;) {
    const Bits* const written = slots_[slot_of(at / page_bytes)].bits(Access::write);
    const std::size_t bytes = std::min(8 - (at % 8), range.end - at);
    if (written == nullptr || (Page::mask(at, bytes) & ~(*written)[at % page_bytes / 8]) != 0) return false;
    at += bytes;
  }
  return true;
}

void AccessLog::move_bits(Bits& bits, Address first, ByteSet& set) {
  if (&bits == &all_set_) set.add(ByteRange{first, first + page_bytes});
  if (&bits == &all_set_ || &bits == &all_clear_) return;
  for (std::size_t i = 0; i < bits.size(); i += 8) {
    std::uint64_t word = 0;
    std::memcpy(&word, &bits[i], 8);
    if (word == 0) continue;
    std::memset(&bits[i], 0, 8);
    while (word != 0) {
      // Adding its lowest bit carries through the lowest run of ones.
      const std::uint64_t carried = word + (word & -word);
      const auto begin = static_cast<Address>(__builtin_ctzll(word));
      const auto end = static_cast<Address>(carried == 0 ? 64 : __builtin_ctzll(carried));
      set.add(ByteRange{first + (i * 8) + begin, first + (i * 8) + end});
      word &= carried;
    }
  }
  spare_bits_.push_back(&bits);
}

void AccessLog::move_to(Footprint& footprint) {
  accesses_ = 0;
  if (page_count_ == 0) return;
  std::vector<Page> pages = clear_table(smallest_table_bits);
  page_count_ = 0;
  std::sort(pages.begin(), pages.end(), [](const Page& a, const Page& b) { return a.number < b.number; });
  ByteSet reads;
  ByteSet writes;
  for (const Page& page : pages) {
    move_bits(*page.bits(Access::read), page.number * page_bytes, reads);
    move_bits(*page.bits(Access::write), page.number * page_bytes, writes);
  }
  footprint.reads.add(std::move(reads));
  footprint.writes.add(std::move(writes));
  next_sharing_ = 0;
  if (owned_bits_.size() <= bits_always_kept) return;
  owned_bits_.resize(bits_always_kept);
  spare_bits_.clear();
  for (const auto& bits : owned_bits_) spare_bits_.push_back(bits.get());
  slots_.shrink_to_fit();
}

}  // namespace kbudget::detail
