#pragma once

#include <atomic>
#include <cstdint>
#include <mutex>
#include <string>

#include "counting/sanitizer_interface.hpp"
#include "simulated_gpu/tracking/observing.hpp"
#include "simulated_gpu/tracking/tracker.hpp"
#include "simulated_gpu/tracking/unseen_reads.hpp"

namespace kbudget::detail::tracking {

/// Counts the times that the tracker may have changed, which ends all that threads remember of its interest.
extern std::atomic<std::uint64_t> tracker_version;

/// The process's one tracker, locked. At its end it reports the hazards that were found.
class LockedTracker {
 public:
  /// `caller`, if given, is the return address at which the origin of a host access or a free begins.
  explicit LockedTracker(const void* caller = nullptr);
  LockedTracker(const LockedTracker&) = delete;
  LockedTracker& operator=(const LockedTracker&) = delete;
  ~LockedTracker();

  /// It may lack the host's latest writes.
  [[nodiscard]] const Tracker& peek() const { return tracker_; }
  Tracker& change();
  /// For a change that comes before `written` is touched.
  Tracker& change_before(const ByteSet& written);
  [[nodiscard]] UnseenReads& unseen_reads() const { return unseen_reads_; }

  /// Must follow or come with each change that gives the tracker an interest in `bytes`.
  void watch(const ByteSet& bytes);
  void watch_for_free(ByteRange range);

 private:
  Unobserved unobserved_;
  std::unique_lock<std::mutex> lock_;
  Tracker& tracker_;
  UnseenReads& unseen_reads_;
  bool is_changed_ = false;
};

void subscribe(void (*report)(const KbudgetHazard*));
bool has_subscribers();

}  // namespace kbudget::detail::tracking
