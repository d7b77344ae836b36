#include "simulated_gpu/tracking/unfinished_work.hpp"

#include <algorithm>
#include <utility>

namespace kbudget::detail {

template <class Predicate>
void UnfinishedWork::erase_if(const Predicate& predicate) {
  uses_.erase(std::remove_if(uses_.begin(), uses_.end(), predicate), uses_.end());
}

std::vector<UnfinishedWork::Use>::iterator UnfinishedWork::find_alike(const Use& use, std::vector<Use>::iterator end) {
  // Labels that hold the number of a step would never repeat.
  constexpr std::size_t most_told_apart_by_label = 256;
  return std::find_if(uses_.begin(), end, [&](const Use& other) {
    return other.queue == use.queue && other.origin->kind == use.origin->kind &&
           other.origin->stack->key == use.origin->stack->key && other.waiters == use.waiters &&
           (other.origin->label == use.origin->label || uses_.size() > most_told_apart_by_label);
  });
}

void UnfinishedWork::start(Queue queue, const SharedOrigin& origin, const Footprint& footprint) {
  const Use added{queue, origin, {}, {}, {}};
  auto same = find_alike(added, uses_.end());
  if (same == uses_.end()) same = uses_.insert(same, added);
  same->origin = origin;
  same->add(footprint.reads, footprint.writes, footprint.atomics);
  std::rotate(same, same + 1, uses_.end());
}

void UnfinishedWork::merge_alike() {
  for (auto later = uses_.begin(); later != uses_.end(); ++later) {
    const auto earlier = find_alike(*later, later);
    if (earlier == later) continue;
    earlier->add(later->reads, later->writes, later->atomics);
    earlier->origin = later->origin;
    std::iter_swap(earlier, later);
    const auto place = later - uses_.begin();
    uses_.erase(earlier);
    later = uses_.begin() + place - 1;
  }
}

void UnfinishedWork::order(Queue awaited, Queue waiter) {
  bool has_changed = false;
  for (Use& use : uses_) {
    if (use.precedes(awaited) && !use.precedes(waiter)) has_changed |= use.waiters.insert(waiter).second;
  }
  if (has_changed) merge_alike();
}

void UnfinishedWork::forget_waits(Queue waiter) {
  for (Use& use : uses_) use.waiters.erase(waiter);
}

void UnfinishedWork::finish(Queue queue) {
  erase_if([&](const Use& use) { return use.precedes(queue); });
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

void UnfinishedWork::finish_reading(Queue queue, ByteRange range) {
  for (Use& use : uses_) {
    if (use.queue == queue) use.reads.remove(range);
  }
}

std::vector<Conflict> UnfinishedWork::races(Queue queue, const Footprint& footprint) const {
  std::vector<Conflict> found;
  for (auto use = uses_.rbegin(); use != uses_.rend(); ++use) {
    if (use->precedes(queue)) continue;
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
