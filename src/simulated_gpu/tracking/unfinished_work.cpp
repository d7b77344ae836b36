#include "simulated_gpu/tracking/unfinished_work.hpp"

#include <algorithm>
#include <utility>

namespace kbudget::detail {

template <class Predicate>
void UnfinishedWork::erase_if(const Predicate& predicate) {
  uses_.erase(std::remove_if(uses_.begin(), uses_.end(), predicate), uses_.end());
}

void UnfinishedWork::start(Queue queue, const SharedOrigin& origin, const Footprint& footprint) {
  // Labels that hold the number of a step would never repeat.
  constexpr std::size_t most_told_apart_by_label = 256;
  const auto same = std::find_if(uses_.begin(), uses_.end(), [&](const Use& use) {
    return use.queue == queue && use.origin->kind == origin->kind && use.origin->stack->key == origin->stack->key &&
           (use.origin->label == origin->label || uses_.size() > most_told_apart_by_label);
  });
  if (same == uses_.end()) {
    uses_.push_back({queue, origin, footprint.reads, footprint.writes, footprint.atomics});
    return;
  }
  same->origin = origin;
  same->reads.add(footprint.reads);
  same->writes.add(footprint.writes);
  same->atomics.add(footprint.atomics);
  std::rotate(same, same + 1, uses_.end());
}

void UnfinishedWork::finish(Queue queue) {
  erase_if([&](const Use& use) { return use.queue == queue; });
}

void UnfinishedWork::finish_all_instances() {
  erase_if([](const Use& use) { return use.queue.kind == Queue::Kind::instance; });
}

void UnfinishedWork::forget(ByteRange freed) {
  for (Use& use : uses_) {
    if (use.reads.overlaps(freed)) use.reads.remove(freed);
    if (use.writes.overlaps(freed)) use.writes.remove(freed);
    if (use.atomics.overlaps(freed)) use.atomics.remove(freed);
  }
}

std::vector<Conflict> UnfinishedWork::races(Queue queue, const Footprint& footprint) const {
  std::vector<Conflict> found;
  for (auto use = uses_.rbegin(); use != uses_.rend(); ++use) {
    if (use->queue == queue) continue;
    const auto compare = [&](const ByteSet& now, Access access, const ByteSet& earlier, Access earlier_access) {
      ByteSet common = now.within(earlier);
      if (!common.empty()) common.remove(footprint.atomics.within(use->atomics));
      if (!common.empty()) found.push_back({std::move(common), access, {use->origin, earlier_access}});
    };
    compare(footprint.reads, Access::read, use->writes, Access::write);
    compare(footprint.writes, Access::write, use->writes, Access::write);
    compare(footprint.writes, Access::write, use->reads, Access::read);
  }
  return found;
}

bool UnfinishedWork::overlaps(ByteRange range) const {
  return std::any_of(uses_.begin(), uses_.end(),
                     [&](const Use& use) { return use.reads.overlaps(range) || use.writes.overlaps(range); });
}

bool UnfinishedWork::would_race(Address address, Access access, ByteRange& around) const {
  const auto meets = [&](const ByteSet& bytes) {
    around = around.within(bytes.uniform_around(address));
    return bytes.contains(address);
  };
  return std::any_of(uses_.begin(), uses_.end(), [&](const Use& use) {
    return meets(use.writes) || (access == Access::write && meets(use.reads));
  });
}

}  // namespace kbudget::detail
