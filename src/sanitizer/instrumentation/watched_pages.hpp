#pragma once

#include <array>
#include <atomic>
#include <cstddef>
#include <cstdint>

#include "sanitizer/shadow/byte_range.hpp"

namespace kbudget::detail {

/// One flag for each page of memory, which lets host code pass at once where the checker has no interest.
/// Any thread may read it, even before static constructors run; one at a time may change it.
class WatchedPages {
 public:
  [[gnu::always_inline]] [[nodiscard]] bool has(Address address) const {
    const Block* const block = blocks_[block_index(address)].load(std::memory_order_acquire);
    return block != nullptr && (*block)[page_index(address)].load(std::memory_order_relaxed);
  }

  [[nodiscard]] bool has_any(ByteRange range) const {
    for (Address at = range.begin; at < range.end; at = ByteRange::page_at(at).end) {
      if (has(at)) return true;
    }
    return false;
  }

  void set(ByteRange range, bool is_watched) {
    for (Address at = range.begin; at < range.end; at = ByteRange::page_at(at).end) {
      std::atomic<Block*>& block = blocks_[block_index(at)];
      if (block.load(std::memory_order_relaxed) == nullptr) block.store(new Block{}, std::memory_order_release);
      (*block.load(std::memory_order_relaxed))[page_index(at)].store(is_watched, std::memory_order_relaxed);
    }
  }

 private:
  // Together they span the 48 bits of address that Linux hands out unless a program asks for more.
  static constexpr std::size_t pages_in_block = std::size_t{1} << 18U;
  static constexpr std::size_t block_count = std::size_t{1} << 18U;
  using Block = std::array<std::atomic<bool>, pages_in_block>;

  static std::size_t block_index(Address address) { return address / page_bytes / pages_in_block % block_count; }
  static std::size_t page_index(Address address) { return address / page_bytes % pages_in_block; }

  std::array<std::atomic<Block*>, block_count> blocks_{};
};

}  // namespace kbudget::detail
