#pragma once

#include <array>
#include <cstdint>
#include <list>
#include <map>
#include <set>
#include <vector>

#include "sanitizer/shadow/places.hpp"
#include "sanitizer/shadow/range_index.hpp"
#include "sanitizer/shadow/use.hpp"

namespace kbudget::detail {

/// The uses that the host has started and not yet waited for.
///
/// A new use comes after all that the host or its own queue has waited for, and after the work of that queue. It is
/// unordered with the rest.
class UnfinishedWork {
 public:
  explicit UnfinishedWork(Places& places) : places_(places) {}

  /// A later use of a byte stands for the earlier ones of its queue, so a loop with no fence takes no more room.
  void start(Queue queue, const Footprint& footprint);
  /// What `waiter` does from now on comes after all that `awaited` has started or waited for so far.
  void order(Queue awaited, Queue waiter);
  /// Undoes the waits of `waiter`, for an event that is recorded anew and for a queue that ends.
  void forget_waits(Queue waiter);
  /// The host waits for the queue, and so for all that the queue has waited for.
  void finish(Queue queue);
  void finish_all_instances();
  void forget(ByteRange freed);
  /// The queue's work has read all that it needs of these bytes.
  void finish_reading(Queue queue, ByteRange range);

  /// The bytes, with their places, that are accessed so near `range` by work that is unordered with a new use on
  /// `queue`. The latest work comes first.
  [[nodiscard]] std::vector<const ByteMap*> unordered(Queue queue, Access access, ByteRange range) const;
  [[nodiscard]] bool overlaps(ByteRange range) const;
  [[nodiscard]] std::size_t batches() const { return batch_count_; }

 private:
  struct Batch;
  using Index = RangeIndex<Batch*>;

  struct Accesses {
    ByteMap bytes;
    ByteMap indexed;  ///< What `entries` cover.
    std::vector<Index::Handle> entries;
  };

  /// Uses of one queue that the same queues have waited for.
  struct Batch {
    Queue queue;
    std::set<Queue> waiters{};
    std::uint64_t latest_use = 0;
    std::array<Accesses, 2> by_access{};

    [[nodiscard]] bool precedes(Queue later) const { return queue == later || waiters.count(later) != 0; }
  };
  using Batches = std::list<Batch>;

  void add(Batch& batch, Access access, const ByteMap& bytes);
  Batches::iterator erase(Batches& batches, Batches::iterator batch);
  /// Of `awaited` itself, and those with a batch that it has waited for.
  [[nodiscard]] std::vector<Queue> queues_before(Queue awaited) const;
  /// Joins the neighbours that have come to have the same waiters.
  void merge_alike(Batches& batches);

  Places& places_;
  std::map<Queue, Batches> by_queue_;         ///< The earliest first, so each has the waiters of those behind it.
  std::map<Queue, std::set<Queue>> awaited_;  ///< By waiter, the queues that have a batch with it.
  std::array<Index, 2> indices_;              ///< By access.
  std::uint64_t uses_ = 0;
  std::size_t batch_count_ = 0;
};

}  // namespace kbudget::detail
