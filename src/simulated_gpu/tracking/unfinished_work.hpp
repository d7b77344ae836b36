#pragma once

#include <cstdint>
#include <set>
#include <tuple>
#include <vector>

#include "simulated_gpu/tracking/use.hpp"

namespace kbudget::detail {

/// Work that runs in order: that of the host, of one instance, or of one MPI request. A CUDA event has no work of its
/// own, and only comes after that of others.
struct Queue {
  enum class Kind : std::uint8_t { host, instance, request, event };

  Kind kind = Kind::host;
  std::uint64_t id = 0;

  friend bool operator==(Queue a, Queue b) { return a.kind == b.kind && a.id == b.id; }
  friend bool operator<(Queue a, Queue b) { return std::tie(a.kind, a.id) < std::tie(b.kind, b.id); }
};

/// The uses that the host has started and not yet waited for.
///
/// A new use comes after all that the host or its own queue has waited for, and after the work of that queue. It is
/// unordered with the rest.
class UnfinishedWork {
 public:
  /// Uses from one place share an entry, so a loop with no fence takes no more room with each step.
  void start(Queue queue, const SharedOrigin& origin, const Footprint& footprint);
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

  /// The races of a new use on `queue`, with the latest unfinished use first.
  [[nodiscard]] std::vector<Conflict> races(Queue queue, const Footprint& footprint) const;
  /// Whether such an access by the host would race. Narrows `around` to where the answer holds.
  bool would_race(Address address, Access access, ByteRange& around) const;

  [[nodiscard]] bool overlaps(ByteRange range) const;
  [[nodiscard]] std::size_t size() const { return uses_.size(); }

 private:
  struct Use {
    Queue queue;
    SharedOrigin origin;
    ByteSet reads;
    ByteSet writes;
    ByteSet atomics;
    std::set<Queue> waiters{};

    [[nodiscard]] bool precedes(Queue later) const { return queue == later || waiters.count(later) != 0; }
    void add(const ByteSet& more_reads, const ByteSet& more_writes, const ByteSet& more_atomics) {
      reads.add(more_reads);
      writes.add(more_writes);
      atomics.add(more_atomics);
    }
  };

  /// A use before `end` that can stand for `use` too, or `end`.
  std::vector<Use>::iterator find_alike(const Use& use, std::vector<Use>::iterator end);
  /// Gives an entry to all uses that have come to be alike.
  void merge_alike();

  template <class Predicate>
  void erase_if(const Predicate& predicate);

  std::vector<Use> uses_;  ///< The latest last.
};

}  // namespace kbudget::detail
