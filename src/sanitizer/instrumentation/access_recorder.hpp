#pragma once

#include <cstddef>
#include <cstdint>

#include "sanitizer/shadow/access_cells.hpp"
#include "sanitizer/shadow/kernel_order.hpp"
#include "sanitizer/shadow/sites.hpp"
#include "sanitizer/shadow/use.hpp"

namespace kbudget::detail::sanitizer {

/// Collects the accesses of one launch or one host thread.
class AccessRecorder {
 public:
  /// Which earlier accesses `try_add` knows to be harmless.
  enum class Knows : std::uint8_t { own_strand, own_team };

  [[gnu::always_inline]] static std::uint64_t key_of(const void* caller, std::uint64_t context) {
    return reinterpret_cast<Address>(caller) + context;
  }

  /// The usual cases of an access, which call nothing. It returns false in any other. `key()` gives the site's key.
  template <std::size_t CellBytes, std::size_t Bytes, Access How, Knows Order, class Key>
  [[gnu::always_inline]] bool try_add(Address address, const Key& key) {
    AccessCells::Found found;  // NOLINT(cppcoreguidelines-pro-type-member-init)
    if constexpr (How == Access::read) {
      if (cells.find<CellBytes, Bytes, How, true>(address, found)) {
        for (std::size_t i = 0; i < Bytes / CellBytes; ++i) {
          if (__builtin_expect(!try_read<Order, true>(found.reads[i], 0, key), 0)) return false;
        }
        return true;
      }
      // The compiler would otherwise spend instructions of the case above on what the next can share with it.
      __asm__ __volatile__("" : "+r"(address)::"memory");
    }
    if (!cells.find<CellBytes, Bytes, How>(address, found)) return false;
    for (std::size_t i = 0; i < Bytes / CellBytes; ++i) {
      const bool is_added = How == Access::read ? try_read<Order>(found.reads[i], found.writes[i], key)
                                                : try_write<Order>(found.reads[i], found.writes[i], key);
      if (__builtin_expect(!is_added, 0)) return false;
    }
    return true;
  }

  /// Whether an atomic update that gives no value is like an earlier one beside it, so that nothing changes.
  [[gnu::always_inline]] [[nodiscard]] bool knows_update(ByteRange range) const {
    const AccessCells::Page* const page = cells.page_at(range.begin);
    if (page == nullptr || page->cell_bytes() != range.end - range.begin) return false;
    const std::size_t index = page->index_of(range.begin);
    const Cell earlier = (*page)[Layer::atomic_write][index];
    return (earlier & is_input) != 0 && !order.may_replace(earlier) && (*page)[Layer::write][index] == needs_care &&
           (*page)[Layer::read][index] == 0;
  }

  /// `caller` is the return address of a hook that is still running.
  SiteNumber site_at(const void* caller, std::uint64_t key, Guard guard);
  /// For host code, whose accesses have no order.
  void add_write(ByteRange range, SiteNumber site);
  [[nodiscard]] bool has_written(ByteRange range) const;

  /// Gives the accesses, and starts anew. `launch` is 0 for those of host code.
  Footprint take(Places& places, PlaceId launch);

  /// Counts down the reads of elements that were touched before. At 0 they take the long way, which looks for a spin.
  std::int32_t reads_left = 0;
  KernelOrder order;
  AccessCells cells;
  Sites sites;

 private:
  template <class Key>
  [[gnu::always_inline]] bool try_set(Cell& cell, Cell flags, const Key& key) {
    std::uint64_t site = 0;
    if (__builtin_expect(!sites.find_recent(key(), site), 0)) return false;
    cell = order.here.now + flags + site;
    return true;
  }

  [[gnu::always_inline]] [[nodiscard]] bool is_own(Cell write) const {
    return static_cast<std::int64_t>(write) >= static_cast<std::int64_t>(order.here.now);
  }

  template <Knows Order, bool HasOnlyReads = false, class Key>
  [[gnu::always_inline]] bool try_read(Cell& read, Cell write, const Key& key) {
    if constexpr (Order == Knows::own_strand && HasOnlyReads) {
      if (__builtin_expect(order.plainly_keeps(read), 1)) return --reads_left >= 0;
      if (__builtin_expect(read == 0, 1)) return try_set(read, is_input, key);
    }
    if ((read | write) == 0) return try_set(read, is_input, key);
    if (__builtin_expect(--reads_left < 0, 0)) return false;
    if constexpr (Order == Knows::own_strand) {
      return write == 0 ? !order.may_replace(read) : is_own(write);
    } else {
      if (write != 0 && (!order.plainly_precedes(write) || (write & unguarded) == 0)) return false;
      if (read == 0 || order.plainly_precedes(read)) return try_set(read, read & is_input, key);
      return order.is_plainly_beside(read);
    }
  }

  template <Knows Order, class Key>
  [[gnu::always_inline]] bool try_write(Cell read, Cell& write, const Key& key) {
    if constexpr (Order == Knows::own_strand) {
      if (__builtin_expect(write > unwritten_mark, 0)) return is_own(write);
      return read - 1 >= order.here.now - 1 && try_set(write, 0, key);
    } else {
      return (write <= unwritten_mark || order.plainly_precedes(write)) &&
             (read == 0 || order.plainly_precedes(read)) && try_set(write, 0, key);
    }
  }
};

}  // namespace kbudget::detail::sanitizer
