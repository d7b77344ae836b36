#include "sanitizer/checks/wasted_writes.hpp"

#include <utility>

namespace kbudget::detail {

void WastedWrites::begin_write(ByteRange to, ByteRange from, WasteListener listener) {
  // Each reader announces the same write.
  if (!open_write_ || !(open_write_->to == to && open_write_->from == from)) {
    open_write_ = OpenWrite{to, from, repeated_.is_repeat(to, from)};
    // Kokkos may copy within the host by code that has no hooks.
    if (!open_write_->is_repeat) unread_.read(from);
  }
  if (open_write_->is_repeat) listener(Waste::repeated);
  open_write_->listeners.push_back(std::move(listener));
}

ByteMap WastedWrites::end_write(const Allocations& allocations) {
  std::optional<OpenWrite> write = std::exchange(open_write_, {});
  if (!write || write->is_repeat || exposed_.overlaps(write->to)) return {};
  // Too many bytes can only hide waste, and too few could invent it.
  const MemoryPart part = part_at(allocations, write->to.begin);
  const ByteRange room{write->to.begin, part.range.end};
  ByteMap bytes = write->written.within(room);
  if (bytes.empty() || (write->from.empty() && part.side() != Side::device)) {
    // Kokkos rounds a View's size up to a multiple of 8, and leaves the rest unwritten.
    ByteRange whole = write->to.within(room);
    if (const Address end = bytes.bounds().end; end < whole.end && end + 8 > whole.end) whole.end = end;
    bytes.add(whole);
  }
  if (!write->from.empty() && bytes.bounds() == write->to && bytes.contains(write->to))
    repeated_.add(write->to, write->from);
  unread_.add(bytes, [listeners = std::move(write->listeners)](Waste waste) {
    for (const WasteListener& listener : listeners) listener(waste);
  });
  return bytes;
}

void WastedWrites::follow(const Use& use) {
  const Footprint& footprint = use.footprint;
  bool repeats = false;
  if (open_write_) {
    open_write_->was_seen |= footprint.writes.overlaps(open_write_->to);
    const auto is_within = [](const ByteMap& bytes, ByteRange range) {
      return bytes.empty() || range.contains(bytes.bounds());
    };
    repeats = open_write_->is_repeat && is_within(footprint.reads, open_write_->from) &&
              is_within(footprint.writes, open_write_->to);
    open_write_->written.add(footprint.writes);
  } else {
    repeated_.write_possibly(footprint.possible_results);
  }
  // The earlier copy, not its repeat, gets the credit for what is read later.
  if (!repeats) {
    unread_.read(footprint.reads);
    unread_.read(footprint.possible_reads);
    if (footprint.possible_writes.empty()) {
      unread_.lose(footprint.writes, Waste::overwritten);
    } else {
      ByteMap overwritten = footprint.writes;
      overwritten.remove(footprint.possible_writes);
      unread_.lose(overwritten, Waste::overwritten);
    }
    repeated_.write(footprint.writes);
    repeated_.write(footprint.possible_writes);
  }
  if (use.kind == UseKind::copy) repeated_.add(footprint.writes.bounds(), footprint.reads.bounds());
}

void WastedWrites::free(ByteRange range) {
  unread_.lose(range, Waste::freed);
  repeated_.forget(range);
  exposed_.remove(range);
}

void WastedWrites::expose(ByteRange range) {
  exposed_.add(range);
  unread_.read(range);
}

bool WastedWrites::concerns_host(Address address, Access access, ByteRange& around) const {
  if (access == Access::write && open_write_) return true;
  return unread().at(address, around) != 0 || (access == Access::write && repeated_.holds(address, around));
}

bool WastedWrites::overlaps(ByteRange range) const {
  return unread().overlaps(range) || repeated_.overlaps(range) || (open_write_ && open_write_->to.overlaps(range));
}

}  // namespace kbudget::detail
