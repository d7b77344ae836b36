#include "sanitizer/instrumentation/kernel_memory.hpp"

#include <algorithm>
#include <string>

#include "sanitizer/locked_checker.hpp"
#include "sanitizer/shadow/poison.hpp"

namespace kbudget::detail::sanitizer {
namespace {

// With the cells that it covers in part.
void mark(AccessCells& cells, AccessCells::Page& page, ByteRange range, Cell mark) {
  range = range.within(page.range());
  if (range.empty()) return;
  Cell* const writes = cells.change(page, Layer::write);
  std::for_each(writes + page.index_of(range.begin), writes + page.index_of(range.end - 1) + 1,
                [=](Cell& cell) { cell |= mark; });
}

}  // namespace

const KernelMemory::Area& KernelMemory::area_at(Address address) {
  if (const auto* const known = areas_.find(address)) return known->value;
  const LockedChecker locked;
  const Shadow& shadow = locked.peek().shadow;
  mapped_arena_ = shadow.arena.mapped();
  KnownMemory memory = memory_at(shadow, address);
  // Another thread may have allocated since.
  const ByteRange area = memory.area = memory.area.within(areas_.uniform_around(address));
  ByteMap unwritten = memory.is_on_gpu ? shadow.unwritten.within(memory.data) : ByteMap();
  areas_.insert(area, {std::move(memory), std::move(unwritten)});
  return areas_.find(address)->value;
}

const KnownMemory* KernelMemory::find(Address address) {
  ByteRange area = ByteRange::everything();
  const KnownMemory* memory = nullptr;
  if (lasting_registers_.at(address, area) == 0 && registers_.at(address, area) == 0) {
    memory = &area_at(address).memory;
    area = area.within(memory->area);
  }
  recent_[address / page_bytes % recent_.size()] = {area, memory};
  return memory;
}

bool KernelMemory::can_touch(Address address, const KnownMemory& memory) {
  if (memory.is_in_arena) return mapped_arena_.contains(address);
  const Address page = ByteRange::page_at(address).begin;
  if (memory.data.contains(address) || mapped_pages_.count(page) != 0) return true;
  if (!is_mapped(address)) return false;
  constexpr std::size_t most_pages = 100'000;
  if (mapped_pages_.size() == most_pages) mapped_pages_.clear();
  mapped_pages_.insert(page);
  return true;
}

void KernelMemory::prepare(AccessCells::Page& page, const KnownMemory& memory) {
  if (memory.is_in_arena) {
    mark(cells_, page, {0, memory.data.begin}, needs_care);
    mark(cells_, page, {memory.data.end, page.range().end}, needs_care);
  }
  if (memory.is_scratch) {
    scratch_pages_.push_back(page.range().begin);
    poison::fill(memory.data.within(page.range()));
    mark(cells_, page, memory.data, unwritten_mark);
    return;
  }
  const ByteMap& unwritten = area_at(memory.area.begin).unwritten;
  for (ByteRange rest = page.range(); const auto run = unwritten.first_in(rest); rest.begin = run->range.end)
    mark(cells_, page, run->range, unwritten_mark);
}

ByteMap KernelMemory::maybe_unwritten(const AccessCells::Page& page, ByteRange range, const KnownMemory& memory) {
  ByteMap bytes;
  for (ByteRange cell{range.begin, range.begin}; cell.end < range.end; cell.begin = cell.end) {
    cell.end += page.cell_bytes();
    const std::size_t index = page.index_of(cell.begin);
    const bool is_marked = is_marked_unwritten(page[Layer::write][index]);
    if (page[Layer::moved][index] != 0 || (is_marked && memory.is_scratch)) {
      bytes.add(cell);
    } else if (is_marked) {
      bytes.add(area_at(memory.area.begin).unwritten.within(cell));
    }
  }
  return bytes;
}

void KernelMemory::add_registers(ByteRange range, bool lasts) {
  (lasts ? lasting_registers_ : registers_).add(range);
  recent_ = {};
}

void KernelMemory::remove_lasting_registers(ByteRange range) { lasting_registers_.remove(range); }

void KernelMemory::add_scratch(ByteRange data, int level) {
  if (const auto* const known = areas_.find(data.begin); known != nullptr && known->value.memory.is_scratch) return;
  const LockedChecker locked;
  const DeviceArena& arena = locked.peek().shadow.arena;
  mapped_arena_ = arena.mapped();
  KnownMemory memory{arena.area_at(data.begin), data, "level " + std::to_string(level) + " scratch", "SimulatedGPU"};
  memory.is_in_arena = !memory.area.empty();
  if (!memory.is_in_arena) memory.area = data;
  memory.is_on_gpu = memory.is_scratch = true;
  // No thread keeps a reference to memory that it must not touch.
  while (const auto* const old = areas_.first_in(memory.area)) areas_.erase(old->range);
  const ByteRange area = memory.area;
  areas_.insert(area, {std::move(memory), {}});
  recent_ = {};
}

void KernelMemory::forget_scratch(ByteRange data) {
  const auto ended = std::partition(scratch_pages_.begin(), scratch_pages_.end(),
                                    [&](Address page) { return !data.overlaps(ByteRange::page_at(page)); });
  std::for_each(ended, scratch_pages_.end(), [&](Address page) { cells_.forget(page); });
  scratch_pages_.erase(ended, scratch_pages_.end());
}

void KernelMemory::clear() {
  recent_ = {};
  areas_ = {};
  registers_ = {};
}

}  // namespace kbudget::detail::sanitizer
