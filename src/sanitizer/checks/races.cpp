// Two uses of a byte, one of them a write, with no fence or wait between them.
#include <algorithm>
#include <utility>

#include "sanitizer/checks/hazard_checks.hpp"

namespace kbudget::detail {
namespace {

// The access of the new use, and that of the unfinished one.
constexpr std::array<std::pair<Access, Access>, 3> racing_accesses{
    {{Access::read, Access::write}, {Access::write, Access::write}, {Access::write, Access::read}}};

// On a GPU, a random pool hands out its states under locks that its code for the host lacks. And Kokkos 5 copies a
// memory pool's statistics on a stream of its own.
bool is_inside_kokkos(const MemoryPart& part, UseKind use, UseKind earlier) {
  if (part.allocation == nullptr || earlier != UseKind::kernel) return false;
  const std::string& label = part.allocation->label;
  return use == UseKind::kernel ? label.rfind("Kokkos::Random_", 0) == 0
                                : use == UseKind::copy && label == "Kokkos::MemoryPool";
}

std::optional<Conflict> find_race(const Shadow& shadow, const Use& use, const MemoryPart& part) {
  const auto race = [&](PlaceId own, PlaceId earlier) {
    const Places::Place& a = shadow.places[own];
    const Places::Place& b = shadow.places[earlier];
    if (a.guard != no_guard && a.guard == b.guard) return false;
    return !is_inside_kokkos(part, a.kind, b.kind);
  };
  for (const auto& [access, earlier_access] : racing_accesses) {
    const ByteMap& bytes = use.footprint.of(access);
    if (!bytes.overlaps(part.range)) continue;
    const ByteRange range = bytes.bounds().within(part.range);
    for (const ByteMap* const earlier : shadow.unfinished.unordered(use.queue, earlier_access, range)) {
      if (const auto found = bytes.first_meeting(*earlier, range, race))
        return Conflict{{found->mine, access}, {found->theirs, earlier_access}};
    }
  }
  return std::nullopt;
}

bool would_race(const Shadow& shadow, Address address, Access access, ByteRange& around) {
  for (const auto& [own_access, earlier_access] : racing_accesses) {
    if (own_access != access) continue;
    for (const ByteMap* const earlier : shadow.unfinished.unordered({}, earlier_access, around)) {
      if (earlier->at(address, around) != 0) return true;
    }
  }
  return false;
}

}  // namespace

const HazardCheck race_check{HazardKind::race, find_race, would_race};

}  // namespace kbudget::detail
