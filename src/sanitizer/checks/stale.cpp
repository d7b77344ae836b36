// A read from one side of a DualView, of bytes that the other side has written since.
//
// That is stale if the other side is marked as modified. Without the mark it is stale only if the sides differ, since
// a program may fill both alike. For a kernel they were compared before its first read.
//
// A sync that overwrites such bytes with other values is stale too, unless the program has cleared the marks since.
#include "sanitizer/checks/hazard_checks.hpp"

namespace kbudget::detail {
namespace {

std::optional<Conflict> find_stale_in(const DualViews::Member& member, const Use& use) {
  const ByteMap& all_reads = use.footprint.reads;
  DualViews::Half& other = member.other();
  if ((other.newer.empty() && other.possibly_newer.empty()) || !all_reads.overlaps(member.own().range))
    return std::nullopt;
  const ByteMap reads = all_reads.within(member.own().range).moved(member.offset());
  auto stale = reads.first_meeting(other.newer, other.range);
  const auto possibly_stale = reads.first_meeting(other.possibly_newer, other.range);
  if (!member.other_is_marked()) {
    if (possibly_stale) other.possibly_newer = {};
    if (stale && use.kind != UseKind::kernel && !member.sides_differ(other.newer)) {
      other.newer = {};
      stale.reset();
    }
  } else if (!stale && possibly_stale) {
    ByteMap known = reads;
    known.remove(other.possibly_newer);
    ByteMap unknown = reads;
    unknown.remove(known);
    if (member.sides_differ(unknown)) stale = possibly_stale;
  }
  if (!stale) return std::nullopt;
  return Conflict{{stale->mine, Access::read}, {stale->theirs, Access::write}, member.pair->halves[1].range.begin};
}

// `member` is the source of the copy.
std::optional<Conflict> find_lost_in(const DualViews::Member& member, const ByteMap& writes) {
  if (!member.is_marked() || !writes.overlaps(member.other().range)) return std::nullopt;
  ByteMap lost = member.other().newer.within(writes.bounds());
  lost.remove(member.other().given_up);
  if (!member.sides_differ(lost)) return std::nullopt;
  const auto first = writes.first_meeting(lost, lost.bounds());
  if (!first) return std::nullopt;
  return Conflict{{first->mine, Access::write},
                  {first->theirs, Access::write},
                  member.pair->halves[1].range.begin,
                  HazardForm::lost_in_sync};
}

std::optional<Conflict> find_stale(const Shadow& shadow, const Use& use, const MemoryPart& part) {
  std::optional<Conflict> found;
  shadow.dual_views.members().for_each_in(part.range.within(use.footprint.reads.bounds()), [&](const auto& entry) {
    if (found) return;
    found = shadow.dual_views.is_sync(use) ? find_lost_in(entry.value, use.footprint.writes)
                                           : find_stale_in(entry.value, use);
  });
  return found;
}

bool may_be_stale(const Shadow& shadow, Address address, Access access, ByteRange& around) {
  if (access != Access::read) return false;
  around = around.within(shadow.dual_views.members().uniform_around(address));
  const auto* const entry = shadow.dual_views.members().find(address);
  if (entry == nullptr) return false;
  const DualViews::Member& member = entry->value;
  ByteRange opposite = member.opposite(around);
  const bool is_older = member.other().newer.at(address + member.offset(), opposite) != 0 ||
                        member.other().possibly_newer.at(address + member.offset(), opposite) != 0;
  around = {opposite.begin - member.offset(), opposite.end - member.offset()};
  return is_older;
}

}  // namespace

const HazardCheck stale_check{HazardKind::stale, find_stale, may_be_stale};

}  // namespace kbudget::detail
