// A use of the simulated GPU's addresses that lie outside each View, or in one that was freed. A kernel's accesses are
// checked as it makes them, so that its hazards can name the iteration.
#include "sanitizer/checks/hazard_checks.hpp"

namespace kbudget::detail {
namespace {

ByteRange with_header(const KnownMemory& memory) { return {memory.data.begin - memory.header_bytes, memory.data.end}; }

template <bool IsFreed>
std::optional<Conflict> find_invalid(const Shadow& shadow, const Use& use, const MemoryPart& part) {
  if (use.kind == UseKind::free) return std::nullopt;
  for (const Access access : {Access::write, Access::read}) {
    for (ByteRange rest = part.range.within(shadow.arena.all());
         const std::optional<ByteRun> run = use.footprint.of(access).first_in(rest);) {
      const Address first = run->range.begin;
      const auto* const block = shadow.blocks.find(first);
      rest.begin = shadow.blocks.uniform_around(first).end;
      if (block == nullptr || (block->value.freed_at != 0) != IsFreed) continue;
      const KnownMemory& memory = block->value;
      if (!IsFreed && with_header(memory).contains(first)) {
        rest.begin = memory.data.end;
        continue;
      }
      return Conflict{{run->value, access},
                      {IsFreed ? memory.freed_at : Places::unknown, Access::write},
                      first,
                      HazardForm::usual,
                      {memory.element_at(first), "", IsFreed ? "" : memory.describe_size()}};
    }
  }
  return std::nullopt;
}

bool is_invalid(const Shadow& shadow, Address address, Access /*access*/, ByteRange& around) {
  around = around.within(shadow.blocks.uniform_around(address));
  const auto* const block = shadow.blocks.find(address);
  if (block == nullptr) return false;
  around = around.within(with_header(block->value).uniform_around(address));
  return block->value.freed_at != 0 || !with_header(block->value).contains(address);
}

}  // namespace

const HazardCheck after_free_check{HazardKind::after_free, find_invalid<true>, is_invalid};
const HazardCheck out_of_bounds_check{HazardKind::out_of_bounds, find_invalid<false>, is_invalid};

}  // namespace kbudget::detail
