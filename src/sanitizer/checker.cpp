#include "sanitizer/checker.hpp"

namespace kbudget::detail {
namespace {

Address subject_of(const MemoryPart& part) { return part.allocation != nullptr ? part.range.begin : 0; }

}  // namespace

void Checker::allocate(ByteRange range, Allocation allocation) {
  while (const auto* const old = shadow.allocations.first_in(range)) shadow.allocations.erase(old->range);
  shadow.allocations.insert(range, std::move(allocation));
}

void Checker::free(ByteRange range, PlaceId place, Queue queue) {
  std::set<Subject> reported;
  check({UseKind::free, queue, {{}, {range, place}}}, reported);
  waste.free(range);
  shadow.dual_views.forget(range);
  shadow.unfinished.forget(range);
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
    if (reported.count(subject_of(part)) != 0) return;
    for (const HazardCheck* const check : hazard_checks) {
      const std::optional<Conflict> found = check->find(shadow, use, part);
      if (!found || !reported.insert(subject_of(part)).second) continue;
      const MemoryPart named = found->named_after != 0 ? part_at(shadow.allocations, found->named_after) : part;
      hazards_.push_back({check->kind, named.label(), named.allocation != nullptr ? named.allocation->space : "",
                          found->own, found->earlier});
    }
  });
}

void Checker::use(Use use) {
  std::set<Subject> reported;
  if (use.kind != UseKind::host_code) begin_host_section();
  check(use, use.kind == UseKind::host_code ? reported_in_section_ : reported);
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
  around = around.within(part.range);
  const auto concerns = [&](const HazardCheck* check) { return check->concerns_host(shadow, address, access, around); };
  if (reported_in_section_.count(subject_of(part)) == 0 &&
      std::any_of(hazard_checks.begin(), hazard_checks.end(), concerns)) {
    return Interest::now;
  }
  if (access == Access::read) return waste.concerns_host(address, access, around) ? Interest::now : Interest::none;
  around = around.within(shadow.dual_views.members().uniform_around(address));
  return shadow.dual_views.members().find(address) != nullptr || waste.concerns_host(address, access, around)
             ? Interest::later
             : Interest::none;
}

bool Checker::follows_accesses(ByteRange range) const {
  bool is_on_gpu = false;
  shadow.allocations.for_each_in(range, [&](const auto& entry) { is_on_gpu |= entry.value.side != Side::host; });
  return is_on_gpu || waste.overlaps(range) || shadow.dual_views.overlaps(range) || shadow.unfinished.overlaps(range);
}

bool Checker::knows(ByteRange range) const {
  return shadow.allocations.first_in(range) != nullptr || waste.is_exposed(range) || follows_accesses(range);
}

}  // namespace kbudget::detail
