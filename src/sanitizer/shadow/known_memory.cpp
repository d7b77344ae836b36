#include "sanitizer/shadow/known_memory.hpp"

#include "sanitizer/shadow/shadow.hpp"

namespace kbudget::detail {

std::string KnownMemory::element_at(Address address) const {
  return data.begin == 0 ? "" : describe_element(shape.get(), static_cast<std::int64_t>(address - data.begin));
}

std::string KnownMemory::describe_size() const {
  if (shape && !shape->extents.empty()) return describe_extents(shape->extents);
  return "it has " + std::to_string(data.size()) + " bytes";
}

KnownMemory memory_at(const Shadow& shadow, Address address) {
  if (const auto* const block = shadow.blocks.find(address)) return block->value;
  if (shadow.arena.all().contains(address)) {
    KnownMemory between{shadow.blocks.uniform_around(address).within(shadow.arena.all()), {}};
    between.is_on_gpu = between.is_in_arena = true;
    return between;
  }
  const MemoryPart part = part_at(shadow.allocations, address);
  const ByteRange area = part.range.within(shadow.arena.all().uniform_around(address));
  if (part.allocation == nullptr) return {area, {}};
  return {area, part.range, part.label(), part.allocation->space, part.allocation->shape, part.side() != Side::host};
}

}  // namespace kbudget::detail
