#include "sanitizer/checker.hpp"

#include "sanitizer/shadow/poison.hpp"

namespace kbudget::detail {

Checker::Subject Checker::subject_at(Address address) const {
  if (const auto* const block = shadow.blocks.find(address)) return block->value.data.begin;
  const auto* const allocation = shadow.allocations.find(address);
  return allocation != nullptr ? allocation->range.begin : 0;
}

void Checker::allocate(ByteRange range, Allocation allocation) {
  while (const auto* const old = shadow.allocations.first_in(range)) shadow.allocations.erase(old->range);
  if (const ByteRange area = shadow.arena.area_at(range.begin); !area.empty()) {
    shadow.blocks.erase(area);
    shadow.blocks.insert(area, {area, range, allocation.label, allocation.space, nullptr, true, true, false, 0,
                                allocation.header_bytes});
  }
  shadow.allocations.insert(range, std::move(allocation));
}

void Checker::leave_unwritten(ByteRange range) {
  poison::fill(range);
  shadow.unwritten.add(range);
}

void Checker::describe_view(ByteRange data, ViewShape shape) {
  auto* const entry = shadow.allocations.find(data.begin);
  if (entry == nullptr || entry->range.begin != data.begin || !entry->range.contains(data)) return;
  entry->value.shape = std::make_shared<const ViewShape>(std::move(shape));
  // Kokkos rounds the size up to a multiple of 8. A View with more than that has elements of a size of their own.
  if (entry->range.end - data.end >= 8) entry->value.shape = nullptr;
  if (auto* const block = shadow.blocks.find(data.begin); block != nullptr && entry->value.shape) {
    block->value.shape = entry->value.shape;
    block->value.data = data;
  }
  if (entry->value.shape) shadow.unwritten.remove(ByteRange{data.end, entry->range.end});
}

void Checker::free(ByteRange range, PlaceId place, Queue queue) {
  std::set<Subject> reported;
  check({UseKind::free, queue, {{}, {range, place}}}, reported);
  waste.free(range);
  shadow.dual_views.forget(range);
  shadow.unfinished.forget(range);
  shadow.unwritten.remove(range);
  if (auto* const block = shadow.blocks.find(range.begin)) block->value.freed_at = place;
  while (const auto* const old = shadow.allocations.first_in(range)) {
    reported_in_section_.erase(old->range.begin);
    shadow.allocations.erase(old->range);
  }
}

void Checker::pair_dual_view(ByteRange host, ByteRange device, const unsigned* marks) {
  const MemoryPart part = part_at(shadow.allocations, device.begin);
  if (part.side() == Side::device && part.range.contains(device)) shadow.dual_views.pair(host, device, marks);
}

void Checker::check(const Use& use, std::set<Subject>& reported) {
  for_each_part(shadow.allocations, use.footprint.reads, use.footprint.writes, [&](const MemoryPart& part) {
    if (part.allocation != nullptr && reported.count(part.range.begin) != 0) return;
    for (const HazardCheck* const check : hazard_checks) {
      const std::optional<Conflict> found = check->find(shadow, use, part);
      if (!found) continue;
      const Address named = found->named_after != 0 ? found->named_after : part.range.begin;
      const bool is_beside_views = part.allocation == nullptr && shadow.blocks.find(found->named_after) != nullptr &&
                                   check->kind != HazardKind::stale;
      const Subject own = part.allocation != nullptr ? part.range.begin : 0;
      if (!reported.insert(is_beside_views ? subject_at(named) : own).second) continue;
      const KnownMemory memory =
          part.allocation != nullptr || found->named_after != 0 ? memory_at(shadow, named) : KnownMemory();
      add({check->kind, memory.label, memory.space, found->own, found->earlier, found->form, found->example});
    }
  });
}

void Checker::add_of_host(Address address, const std::function<Hazard(const KnownMemory&)>& make) {
  if (reported_in_section_.insert(subject_at(address)).second) add(make(memory_at(shadow, address)));
}

void Checker::follow_unwritten(const Use& use) {
  const Footprint& footprint = use.footprint;
  ByteMap arriving = footprint.unwritten;
  if (use.only_moves) {
    const ByteRange from = footprint.reads.bounds();
    arriving = shadow.unwritten.within(from).moved(footprint.writes.bounds().begin - from.begin);
  }
  if (!shadow.unwritten.empty()) {
    shadow.unwritten.remove(footprint.writes);
    shadow.unwritten.remove(footprint.possible_writes);
  }
  shadow.unwritten.add(arriving);
}

void Checker::use(Use use) {
  std::set<Subject> reported;
  if (use.kind != UseKind::host_code) begin_host_section();
  check(use, use.kind == UseKind::host_code ? reported_in_section_ : reported);
  follow_unwritten(use);
  waste.follow(use);
  shadow.dual_views.follow(use);
  if (use.queue.kind == Queue::Kind::host) return;
  if (!reported.empty()) {
    // An access that cannot happen on a GPU races with nothing.
    ByteMap impossible;
    for_each_part(shadow.allocations, use.footprint.reads, use.footprint.writes, [&](const MemoryPart& part) {
      if (use.out_of_reach == part.side()) impossible.add(part.range);
    });
    use.footprint.reads.remove(impossible);
    use.footprint.writes.remove(impossible);
  }
  shadow.unfinished.start(use.queue, use.footprint);
}

void Checker::note(Footprint footprint) {
  const Use noted{UseKind::host_code, {}, std::move(footprint)};
  follow_unwritten(noted);
  waste.follow(noted);
  shadow.dual_views.follow(noted);
}

void Checker::finish(Queue queue) {
  begin_host_section();
  shadow.unfinished.finish(queue);
}

void Checker::finish_all_instances() {
  begin_host_section();
  shadow.unfinished.finish_all_instances();
}

Interest Checker::interest(Address address, Access access, ByteRange& around) const {
  const MemoryPart part = part_at(shadow.allocations, address);
  around = around.within(part.range).within(shadow.blocks.uniform_around(address));
  const auto concerns = [&](const HazardCheck* check) { return check->concerns_host(shadow, address, access, around); };
  if (reported_in_section_.count(subject_at(address)) == 0 &&
      std::any_of(hazard_checks.begin(), hazard_checks.end(), concerns)) {
    return Interest::now;
  }
  if (access == Access::read) return waste.concerns_host(address, access, around) ? Interest::now : Interest::none;
  around = around.within(shadow.dual_views.members().uniform_around(address));
  return shadow.dual_views.members().find(address) != nullptr || shadow.unwritten.overlaps(around) ||
                 waste.concerns_host(address, access, around)
             ? Interest::later
             : Interest::none;
}

bool Checker::follows_accesses(ByteRange range) const {
  bool is_on_gpu = shadow.arena.all().overlaps(range);
  shadow.allocations.for_each_in(range, [&](const auto& entry) { is_on_gpu |= entry.value.side != Side::host; });
  return is_on_gpu || shadow.unwritten.overlaps(range) || waste.overlaps(range) || shadow.dual_views.overlaps(range) ||
         shadow.unfinished.overlaps(range);
}

bool Checker::knows(ByteRange range) const {
  return shadow.allocations.first_in(range) != nullptr || waste.is_exposed(range) || follows_accesses(range);
}

}  // namespace kbudget::detail
