#pragma once

#include <cstdint>
#include <functional>
#include <set>
#include <string>
#include <utility>
#include <vector>

#include "sanitizer/checks/hazard_checks.hpp"
#include "sanitizer/checks/wasted_writes.hpp"

namespace kbudget::detail {

/// What the checker needs of the host's accesses to some bytes.
enum class Interest : std::uint8_t {
  none,
  later,  ///< Writes that cannot be hazards. Hand them to `note` before the next call of any other kind.
  now,    ///< Hand each to `use`.
};

/// Shows each use of memory to all checks, and then brings the shadow up to date. It is for one thread at a time.
///
/// A use makes at most one hazard for each allocation, the gravest. All host code is one use until the next other use,
/// wait or `begin_host_section`.
class Checker {
 public:
  /// Replaces the allocations that it overlaps.
  void allocate(ByteRange range, Allocation allocation);
  /// Fills it with the poison.
  void leave_unwritten(ByteRange range);
  /// `data` is all that the View covers.
  void describe_view(ByteRange data, ViewShape shape);
  /// In the order of `queue`, which is the host's by default.
  void free(ByteRange range, PlaceId place, Queue queue = {});
  void pair_dual_view(ByteRange host, ByteRange device, const unsigned* marks);

  void use(Use use);
  /// For accesses that are no hazards, but show what was read or overwritten.
  void note(Footprint footprint);
  void finish(Queue queue);
  void finish_all_instances();
  void begin_host_section() { reported_in_section_.clear(); }
  [[nodiscard]] bool remembers_host_section() const { return !reported_in_section_.empty(); }

  /// Narrows `around` to where the answer holds until the next call that is not const.
  Interest interest(Address address, Access access, ByteRange& around) const;
  /// Whether a host access to `range` may be of interest before the next use that involves it.
  [[nodiscard]] bool follows_accesses(ByteRange range) const;
  /// Whether `free` would do anything.
  [[nodiscard]] bool knows(ByteRange range) const;

  /// For what is found outside `use`.
  void add(Hazard hazard) { hazards_.push_back(std::move(hazard)); }
  /// Adds `make(memory)`, unless this stretch of host code has made a hazard on the memory at `address`.
  void add_of_host(Address address, const std::function<Hazard(const KnownMemory&)>& make);
  std::vector<Hazard> take_hazards() { return std::exchange(hazards_, {}); }

  Shadow shadow;
  WastedWrites waste;

 private:
  /// The start of an allocation, or 0 for all other memory.
  using Subject = Address;

  [[nodiscard]] Subject subject_at(Address address) const;
  void check(const Use& use, std::set<Subject>& reported);
  void follow_unwritten(const Use& use);

  std::set<Subject> reported_in_section_;
  std::vector<Hazard> hazards_;
};

}  // namespace kbudget::detail
