#include "sanitizer/shadow/unfinished_work.hpp"

#include <algorithm>
#include <iterator>

namespace kbudget::detail {
namespace {

constexpr std::size_t slot_of(Access access) { return static_cast<std::size_t>(access); }

}  // namespace

void UnfinishedWork::add(Batch& batch, Access access, const ByteMap& bytes) {
  Accesses& own = batch.by_access[slot_of(access)];
  own.bytes.add(bytes, [&](PlaceId earlier, PlaceId later) { return places_.stricter(earlier, later); });
  for (ByteRange extent : bytes.extents()) {
    while (!extent.empty()) {
      ByteRange part = extent;
      if (own.indexed.at(extent.begin, part) == 0) {
        own.indexed.add(part);
        own.entries.push_back(indices_[slot_of(access)].insert(part, &batch));
      }
      extent.begin = part.end;
    }
  }
}

UnfinishedWork::Batches::iterator UnfinishedWork::erase(Batches& batches, Batches::iterator batch) {
  for (const Access access : {Access::read, Access::write}) {
    for (const Index::Handle entry : batch->by_access[slot_of(access)].entries) indices_[slot_of(access)].erase(entry);
  }
  --batch_count_;
  return batches.erase(batch);
}

void UnfinishedWork::start(Queue queue, const Footprint& footprint) {
  Batches& batches = by_queue_[queue];
  if (batches.empty() || !batches.back().waiters.empty()) {
    batches.push_back({queue});
    ++batch_count_;
  }
  batches.back().latest_use = ++uses_;
  for (const Access access : {Access::read, Access::write}) add(batches.back(), access, footprint.of(access));
}

std::vector<Queue> UnfinishedWork::queues_before(Queue awaited) const {
  std::vector<Queue> queues;
  if (by_queue_.count(awaited) != 0) queues.push_back(awaited);
  if (const auto found = awaited_.find(awaited); found != awaited_.end())
    queues.insert(queues.end(), found->second.begin(), found->second.end());
  return queues;
}

void UnfinishedWork::merge_alike(Batches& batches) {
  for (auto later = std::next(batches.begin()); later != batches.end();) {
    Batch& earlier = *std::prev(later);
    if (earlier.waiters != later->waiters) {
      ++later;
      continue;
    }
    for (const Access access : {Access::read, Access::write})
      add(earlier, access, later->by_access[slot_of(access)].bytes);
    earlier.latest_use = later->latest_use;
    later = erase(batches, later);
  }
}

void UnfinishedWork::order(Queue awaited, Queue waiter) {
  for (const Queue queue : queues_before(awaited)) {
    if (queue == waiter) continue;
    Batches& batches = by_queue_.at(queue);
    for (auto it = batches.begin(); it != batches.end() && it->precedes(awaited); ++it) it->waiters.insert(waiter);
    awaited_[waiter].insert(queue);
    merge_alike(batches);
  }
}

void UnfinishedWork::forget_waits(Queue waiter) {
  const auto found = awaited_.extract(waiter);
  if (!found) return;
  for (const Queue queue : found.mapped()) {
    for (Batch& batch : by_queue_.at(queue)) batch.waiters.erase(waiter);
    merge_alike(by_queue_.at(queue));
  }
}

void UnfinishedWork::finish(Queue queue) {
  for (const Queue owner : queues_before(queue)) {
    Batches& batches = by_queue_.at(owner);
    const std::set<Queue> waiters = batches.front().waiters;
    while (!batches.empty() && batches.front().precedes(queue)) erase(batches, batches.begin());
    for (const Queue waiter : waiters) {
      if (!batches.empty() && batches.front().precedes(waiter)) continue;
      const auto awaited = awaited_.find(waiter);
      awaited->second.erase(owner);
      if (awaited->second.empty()) awaited_.erase(awaited);
    }
    if (batches.empty()) by_queue_.erase(owner);
  }
}

void UnfinishedWork::finish_all_instances() {
  for (;;) {
    const auto next = by_queue_.lower_bound({Queue::Kind::instance, 0});
    if (next == by_queue_.end() || next->first.kind != Queue::Kind::instance) return;
    finish(next->first);
  }
}

void UnfinishedWork::forget(ByteRange freed) {
  for (const Access access : {Access::read, Access::write}) {
    indices_[slot_of(access)].for_each_in(freed,
                                          [&](Batch* batch) { batch->by_access[slot_of(access)].bytes.remove(freed); });
  }
}

void UnfinishedWork::finish_reading(Queue queue, ByteRange range) {
  const auto found = by_queue_.find(queue);
  if (found == by_queue_.end()) return;
  for (Batch& batch : found->second) batch.by_access[slot_of(Access::read)].bytes.remove(range);
}

std::vector<const ByteMap*> UnfinishedWork::unordered(Queue queue, Access access, ByteRange range) const {
  if (by_queue_.size() == by_queue_.count(queue)) return {};
  std::map<std::uint64_t, const ByteMap*> by_age;
  indices_[slot_of(access)].for_each_in(range, [&](const Batch* batch) {
    if (!batch->precedes(queue)) by_age.emplace(uses_ - batch->latest_use, &batch->by_access[slot_of(access)].bytes);
  });
  std::vector<const ByteMap*> found;
  found.reserve(by_age.size());
  for (const auto& entry : by_age) found.push_back(entry.second);
  return found;
}

bool UnfinishedWork::overlaps(ByteRange range) const {
  return indices_[0].overlaps(range) || indices_[1].overlaps(range);
}

}  // namespace kbudget::detail
