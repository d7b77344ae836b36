#pragma once

#include <atomic>
#include <cstdint>
#include <mutex>
#include <string>

#include "counting/sanitizer_interface.hpp"
#include "sanitizer/checker.hpp"
#include "sanitizer/instrumentation/thread_state.hpp"
#include "sanitizer/instrumentation/unseen_reads.hpp"

namespace kbudget::detail::sanitizer {

/// Counts the times that the checker may have changed, which ends all that threads remember of its interest.
extern std::atomic<std::uint64_t> checker_version;

/// The process's one checker, locked. At its end it reports the hazards that were found.
class LockedChecker {
 public:
  LockedChecker();
  LockedChecker(const LockedChecker&) = delete;
  LockedChecker& operator=(const LockedChecker&) = delete;
  ~LockedChecker();

  /// It may lack the host's latest writes.
  [[nodiscard]] const Checker& peek() const { return checker_; }
  Checker& change();
  /// For a change that comes before `written` is touched.
  Checker& change_before(const ByteMap& written);
  [[nodiscard]] UnseenReads& unseen_reads() const { return unseen_reads_; }
  /// The calling code. Its stack begins at the return address `caller`, if that is given.
  PlaceId place_here(UseKind kind, const std::string& label = "", const void* caller = nullptr);

  /// Must follow or come with each change that gives the checker an interest in `bytes`.
  void watch(const ByteMap& bytes);
  void watch_for_free(ByteRange range);

 private:
  Unobserved unobserved_;
  std::unique_lock<std::mutex> lock_;
  Checker& checker_;
  UnseenReads& unseen_reads_;
  bool is_changed_ = false;
};

void subscribe(void (*report)(const KbudgetHazard*));
bool has_subscribers();

}  // namespace kbudget::detail::sanitizer
