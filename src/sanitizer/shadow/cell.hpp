// What the hooks keep of one access to one element.
#pragma once

#include <cstdint>

namespace kbudget::detail {

/// The number of an instruction that accesses memory, with `unguarded` added unless it is atomic or under a lock.
using SiteNumber = std::uint16_t;
inline constexpr SiteNumber unguarded = 0x8000;

/// Names a stretch of one iteration's, thread's or lane's work, within which its order to others does not change. Later
/// ones are larger. It is a serial number, and below that a part: the place of a thread in its team, or else the number
/// of fences that an iteration has passed.
using Strand = std::uint64_t;
inline constexpr Strand one_part = Strand{1} << 17U;
inline constexpr Strand one_serial = one_part << 10U;
inline constexpr Strand part_bits = one_serial - one_part;
/// Each strand has this bit, so a cell that has it holds an access.
inline constexpr Strand strand_bit = Strand{1} << 62U;

/// A strand, a site, and the flags that follow.
using Cell = std::uint64_t;
/// The access reads what was there before the kernel.
inline constexpr Cell is_input = Cell{1} << 16U;
/// In place of a write: nothing may have written some of these bytes.
inline constexpr Cell unwritten_mark = 1;
/// Beside a write or in its place: the hooks must leave this element to the long way.
inline constexpr Cell needs_care = Cell{1} << 63U;

constexpr bool has_access(Cell cell) { return (cell & strand_bit) != 0; }
constexpr Strand strand_of(Cell cell) { return cell & ~needs_care & ~(one_part - 1); }
constexpr SiteNumber site_of(Cell cell) { return static_cast<SiteNumber>(cell); }
constexpr bool is_marked_unwritten(Cell write) { return (write & ~needs_care) == unwritten_mark; }

/// An element has a cell in each.
enum class Layer : std::uint8_t {
  read,
  write,
  atomic_read,
  atomic_write,
  other_read,          ///< The latest that is in no order with the one in `read`, if the kernel has grown irregular.
  other_atomic_write,  ///< Likewise.
  same_write,          ///< A write that the one in `write` has repeated, in no order with it.
  moved,               ///< The last write has stored bytes that nothing had written.
};
inline constexpr unsigned layer_count = 8;

constexpr bool is_atomic(Layer layer) {
  return layer == Layer::atomic_read || layer == Layer::atomic_write || layer == Layer::other_atomic_write;
}

}  // namespace kbudget::detail
