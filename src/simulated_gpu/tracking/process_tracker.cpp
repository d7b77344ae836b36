#include "simulated_gpu/tracking/process_tracker.hpp"

#include <vector>

#include "simulated_gpu/tracking/host_accesses.hpp"
#include "simulated_gpu/tracking/kernels.hpp"
#include "simulated_gpu/tracking/origins.hpp"

namespace kbudget::detail::tracking {
namespace {

struct Process {
  std::mutex mutex;
  const void* caller = nullptr;
  Tracker tracker{[this](UseKind kind) { return origin_here(kind, "", caller); }};
  UnseenReads unseen_reads;
  std::vector<void (*)(const KbudgetHazard*)> readers;
};

// Never destroyed, since memory is freed until the very end.
Process& process() {
  static auto* const only = new Process;
  return *only;
}

KbudgetUse for_reader(const InvolvedUse& use) {
  if (!use.origin) return {UseKind::none, false, "", nullptr, 0};
  const UseOrigin& origin = *use.origin;
  return {origin.kind, use.access == Access::write, origin.label.c_str(), origin.stack->addresses.data(),
          origin.stack->addresses.size()};
}

}  // namespace

std::atomic<std::uint64_t> tracker_version{1};

LockedTracker::LockedTracker(const void* caller)
    : lock_(process().mutex), tracker_(process().tracker), unseen_reads_(process().unseen_reads) {
  process().caller = caller;
}

LockedTracker::~LockedTracker() {
  if (!is_changed_) return;
  tracker_version.fetch_add(1, std::memory_order_release);
  const std::vector<Hazard> hazards = tracker_.take_hazards();
  if (hazards.empty()) return;
  const auto readers = process().readers;
  lock_.unlock();
  for (const Hazard& hazard : hazards) {
    if (hazard.earlier.origin && hazard.earlier.origin->kind == UseKind::kernel)
      renew_allowance(*hazard.earlier.origin->stack);
    const KbudgetHazard told{hazard.kind, hazard.memory.label.c_str(), hazard.memory.space.c_str(),
                             for_reader(hazard.use), for_reader(hazard.earlier)};
    for (const auto report : readers) report(&told);
  }
}

Tracker& LockedTracker::change() {
  if (!std::exchange(is_changed_, true)) hand_over_host_writes(tracker_);
  return tracker_;
}

Tracker& LockedTracker::change_before(const ByteSet& written) {
  unseen_reads_.settle(written, change());
  return tracker_;
}

void LockedTracker::watch(const ByteSet& bytes) {
  for (const ByteRange range : bytes) {
    pages_watched_for_access.set(range, true);
    watch_for_free(range);
  }
}

// NOLINTNEXTLINE(readability-convert-member-functions-to-static): it needs the lock
void LockedTracker::watch_for_free(ByteRange range) { pages_watched_for_free.set(range, true); }

void subscribe(void (*report)(const KbudgetHazard*)) {
  const LockedTracker locked;
  process().readers.push_back(report);
}

bool has_subscribers() {
  const LockedTracker locked;
  return !process().readers.empty();
}

}  // namespace kbudget::detail::tracking
