#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <set>
#include <string>
#include <utility>
#include <vector>

#include "simulated_gpu/tracking/allocations.hpp"
#include "simulated_gpu/tracking/dual_views.hpp"
#include "simulated_gpu/tracking/intact_copies.hpp"
#include "simulated_gpu/tracking/unfinished_work.hpp"
#include "simulated_gpu/tracking/unread_writes.hpp"

namespace kbudget::detail {

struct Hazard {
  HazardKind kind = HazardKind::none;
  Allocation memory;  ///< Has no label if it is unknown host memory.
  InvolvedUse use;
  InvolvedUse earlier;
};

/// What the tracker needs of the host's accesses to some bytes.
enum class Interest : std::uint8_t {
  none,
  later,  ///< Writes that cannot be hazards. Hand them to `note` before the next call of any other kind.
  now,    ///< Hand each to `access_from_host`.
};

/// Follows what happens to memory, and finds hazards and wasted writes. It is for one thread at a time.
///
/// A use makes at most one hazard for each allocation: wrong side, or else a race, or else a stale read.
class Tracker {
 public:
  /// Gives the running code as an origin. It is called only when one is needed.
  using Locate = std::function<SharedOrigin(UseKind)>;

  explicit Tracker(Locate locate) : locate_(std::move(locate)) {}

  /// Replaces the allocations that it overlaps.
  void allocate(ByteRange range, Allocation allocation);
  /// In the order of `queue`, which is the host's by default.
  void free(ByteRange range, Queue queue = {});
  /// No write to these bytes is wasted from now on, since others may read them unseen.
  void expose(ByteRange range);
  void pair_dual_view(ByteRange host, ByteRange device, const unsigned* marks);
  [[nodiscard]] bool knows_dual_view(ByteRange host, ByteRange device, const unsigned* marks) const {
    return dual_views_.has_pair(host, device, marks);
  }

  /// The bytes that are `forbidden` to the use are on the wrong side.
  void use(Queue queue, const SharedOrigin& origin, const Footprint& footprint, const ByteSet& forbidden = {});
  void copy(Queue queue, const SharedOrigin& origin, ByteRange to, ByteRange from);
  /// As in `UnfinishedWork`.
  void order(Queue awaited, Queue waiter) { unfinished_.order(awaited, waiter); }
  void forget_waits(Queue waiter) { unfinished_.forget_waits(waiter); }
  void finish_reading(Queue queue, ByteRange range) { unfinished_.finish_reading(queue, range); }
  void finish(Queue queue);
  void finish_all_instances();

  /// Narrows `around` to where the answer holds until the next call that is not const.
  Interest interest(Address address, Access access, ByteRange& around) const;
  /// Whether a host access to `range` may be of interest before the next use that involves it.
  [[nodiscard]] bool follows_accesses(ByteRange range) const;
  /// Whether `free` would do anything.
  [[nodiscard]] bool knows(ByteRange range) const;
  void access_from_host(ByteRange range, Access access);
  /// For accesses that are no hazards, but show what was read or overwritten.
  void note(const Footprint& footprint);
  /// Host code makes one hazard of a kind for each allocation, until this call or the next other use or wait.
  void begin_host_section();
  [[nodiscard]] bool remembers_host_section() const {
    return !reported_in_section_.empty() || !located_in_section_.empty();
  }

  /// The uses until `end_write` are one copy, fill or initialization of about `to`. Only a copy has a `from`.
  void begin_write(ByteRange to, ByteRange from, WasteListener listener);
  /// Returns the bytes that were written.
  ByteSet end_write();

  std::vector<Hazard> take_hazards() { return std::exchange(hazards_, {}); }
  [[nodiscard]] const Allocations& allocations() const { return allocations_; }
  [[nodiscard]] bool has_unread(ByteRange range) const { return unread_.overlaps(range); }
  [[nodiscard]] ByteSet device_memory_in(const ByteSet& bytes) const;

 private:
  struct OpenWrite {
    ByteRange to;
    ByteRange from;
    std::vector<WasteListener> listeners;
    bool is_repeat = false;
    bool is_fully_observed = true;
    ByteSet written{};
  };
  /// The start of an allocation, or 0 for all unknown memory.
  using Subject = Address;

  void report(HazardKind kind, const Conflict& conflict, const std::function<SharedOrigin()>& origin,
              std::set<Subject>& reported);
  /// Looks for all but stale reads.
  void check(Queue queue, const std::function<SharedOrigin()>& origin, const Footprint& footprint,
             const ByteSet& forbidden, std::set<Subject>& reported);
  [[nodiscard]] Subject subject_at(Address address) const;
  void follow_values(const Footprint& footprint);

  Locate locate_;
  Allocations allocations_;
  UnfinishedWork unfinished_;
  DualViews dual_views_;
  UnreadWrites unread_;
  IntactCopies intact_copies_;
  ByteSet exposed_;
  ByteSet possible_results_;  ///< Of kernels since the last copy to or from them.
  std::optional<OpenWrite> open_write_;
  std::set<Subject> reported_in_section_;
  std::set<Subject> located_in_section_;  ///< Sides of DualViews whose writer on the host is known.
  std::vector<Hazard> hazards_;
};

}  // namespace kbudget::detail
