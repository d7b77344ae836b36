#pragma once

#include <cstdint>
#include <vector>

#include "simulated_gpu/tracking/use.hpp"

namespace kbudget::detail {

/// Work that runs in order: that of the host, of one instance, or of one MPI request.
struct Queue {
  enum class Kind : std::uint8_t { host, instance, request };

  Kind kind = Kind::host;
  std::uint64_t id = 0;

  friend bool operator==(Queue a, Queue b) { return a.kind == b.kind && a.id == b.id; }
};

/// The uses that the host has started and not yet waited for.
///
/// Neither Kokkos nor MPI lets one queue wait for another, except through the host. So a new use comes after all that
/// the host has waited for and after the work of its own queue, and is unordered with the rest.
class UnfinishedWork {
 public:
  /// Uses from one place share an entry, so a loop with no fence takes no more room with each step.
  void start(Queue queue, const SharedOrigin& origin, const Footprint& footprint);
  void finish(Queue queue);
  void finish_all_instances();
  void forget(ByteRange freed);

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
  };

  template <class Predicate>
  void erase_if(const Predicate& predicate);

  std::vector<Use> uses_;  ///< The latest last.
};

}  // namespace kbudget::detail
