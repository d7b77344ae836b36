// Host code that touches device memory, and a kernel that touches host memory.
#include "sanitizer/checks/hazard_checks.hpp"

namespace kbudget::detail {
namespace {

std::optional<Conflict> find_wrong_side(const Shadow& /*shadow*/, const Use& use, const MemoryPart& part) {
  if (use.out_of_reach != part.side()) return std::nullopt;
  for (const Access access : {Access::write, Access::read}) {
    if (const auto run = use.footprint.of(access).first_in(part.range)) return Conflict{{run->value, access}};
  }
  return std::nullopt;
}

bool is_device_memory(const Shadow& shadow, Address address, Access /*access*/, ByteRange& around) {
  const MemoryPart part = part_at(shadow.allocations, address);
  around = around.within(part.range);
  return part.side() == Side::device;
}

}  // namespace

const HazardCheck wrong_side_check{HazardKind::wrong_side, find_wrong_side, is_device_memory};

}  // namespace kbudget::detail
