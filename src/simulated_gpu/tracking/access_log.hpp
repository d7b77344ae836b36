#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <vector>

#include "simulated_gpu/tracking/use.hpp"

namespace kbudget::detail {

/// Collects one thread's accesses, as a bit for each byte that is read and one for each that is written.
///
/// Pages whose bits are all clear, or all set, share them. So streaming through memory takes little room.
class AccessLog {
 public:
  AccessLog();
  AccessLog(const AccessLog&) = delete;
  AccessLog& operator=(const AccessLog&) = delete;
  ~AccessLog() = default;

  /// The usual case of `add`, which calls nothing. Returns false, and does nothing, in any other.
  [[gnu::always_inline]] bool try_add(Address address, std::size_t bytes, Access access) {
    const Page& page = slots_[first_slot(address / page_bytes)];
    if (page.number != address / page_bytes || (address % 8) + bytes > 8) return false;
    if (page.bits(access) == &all_clear_) return false;
    page.mark(address % page_bytes, bytes, access);
    ++accesses_;
    return true;
  }
  void add(ByteRange range, Access access);

  [[nodiscard]] bool has_written(ByteRange range) const;
  /// Since the last `move_to`.
  [[nodiscard]] std::uint64_t accesses() const { return accesses_; }
  /// Adds to the reads and writes of `footprint`, and starts anew.
  void move_to(Footprint& footprint);

 private:
  static constexpr std::size_t page_bytes = 4096;
  using Bits = std::array<std::uint8_t, page_bytes / 8>;

  struct Page {
    Address number = ~Address{0};
    std::array<Bits*, 2> by_access{};  ///< Null in a free slot.

    static std::uint8_t mask(std::size_t offset, std::size_t bytes) {
      return static_cast<std::uint8_t>(((1U << bytes) - 1) << (offset % 8));
    }
    [[nodiscard]] bool is_free() const { return by_access[0] == nullptr; }
    [[nodiscard]] Bits* bits(Access access) const { return by_access[static_cast<std::size_t>(access)]; }
    /// The bytes are within one aligned group of 8.
    [[gnu::always_inline]] void mark(std::size_t offset, std::size_t bytes, Access access) const {
      const std::uint8_t known = access == Access::read ? (*bits(Access::write))[offset / 8] : 0;
      (*bits(access))[offset / 8] |= static_cast<std::uint8_t>(mask(offset, bytes) & ~known);
    }
  };

  [[nodiscard]] std::size_t first_slot(Address number) const { return (number * 0x9E3779B97F4A7C15U) >> shift_; }
  /// The slot of that page, or the free one where it belongs.
  [[nodiscard]] std::size_t slot_of(Address number) const;
  /// With bits of its own for `access`, unless they are all set.
  const Page& page_for(Address number, Access access);
  /// Returns the pages that the table had.
  std::vector<Page> clear_table(unsigned size_bits);
  Bits* new_bits();
  void share_full_bits();
  void move_bits(Bits& bits, Address first, ByteSet& set);

  std::vector<Page> slots_;
  unsigned shift_ = 0;
  std::uint64_t accesses_ = 0;
  std::size_t page_count_ = 0;
  std::vector<std::unique_ptr<Bits>> owned_bits_;
  std::vector<Bits*> spare_bits_;  ///< All clear.
  std::size_t next_sharing_ = 0;   ///< The size of `owned_bits_` at which to look for full ones.
  Bits all_clear_{};
  Bits all_set_{};
};

}  // namespace kbudget::detail
