#include "sanitizer/locked_checker.hpp"

#include <pthread.h>

#include <vector>

#include "sanitizer/instrumentation/current_stack.hpp"
#include "sanitizer/instrumentation/host_accesses.hpp"
#include "stacks/stack_pair.hpp"

namespace kbudget::detail::sanitizer {
namespace {

struct Process {
  std::mutex mutex;
  Checker checker;
  UnseenReads unseen_reads;
  std::vector<void (*)(const KbudgetHazard*)> readers;
};

void prepare_fork() {
  if (thread_state.skips_all()) return;  // kbudget's own child, which only starts another program
  LockedChecker locked;
  locked.unseen_reads().prepare_fork(locked.change());
}

// Never destroyed, since memory is freed until the very end.
Process& process() {
  static auto* const only = [] {
    pthread_atfork(prepare_fork, nullptr, nullptr);
    return new Process;
  }();
  return *only;
}

/// A copy of what readers learn of a use, since they get it without the lock.
class ToldUse {
 public:
  ToldUse(PlacedAccess access, const Places& places) {
    const Places::Place& place = places[access.place];
    const Places::Place& call = place.launch != 0 ? places[place.launch] : place;
    kind_ = place.kind;
    writes_ = kind_ != UseKind::none && access.access == Access::write;
    label_ = call.label;
    if (place.stack) stack_ = place.stack->addresses;
    if (place.launch != 0) stack_ = join_launch(std::move(stack_), call.stack->addresses);
  }

  [[nodiscard]] KbudgetUse for_reader() const { return {kind_, writes_, label_.c_str(), stack_.data(), stack_.size()}; }

 private:
  UseKind kind_;
  bool writes_;
  std::string label_;
  std::vector<std::uint64_t> stack_;
};

}  // namespace

std::atomic<std::uint64_t> checker_version{1};

LockedChecker::LockedChecker()
    : lock_(process().mutex), checker_(process().checker), unseen_reads_(process().unseen_reads) {}

LockedChecker::~LockedChecker() {
  if (!is_changed_) return;
  checker_version.fetch_add(1, std::memory_order_release);
  const std::vector<Hazard> hazards = checker_.take_hazards();
  if (hazards.empty()) return;
  std::vector<std::pair<ToldUse, ToldUse>> uses;
  uses.reserve(hazards.size());
  const Places& places = checker_.shadow.places;
  for (const Hazard& hazard : hazards) uses.emplace_back(ToldUse(hazard.own, places), ToldUse(hazard.earlier, places));
  const auto readers = process().readers;
  lock_.unlock();
  for (std::size_t i = 0; i < hazards.size(); ++i) {
    const Hazard& hazard = hazards[i];
    const KbudgetHazard told{hazard.kind,
                             hazard.form,
                             hazard.label.c_str(),
                             hazard.space.c_str(),
                             uses[i].first.for_reader(),
                             uses[i].second.for_reader(),
                             hazard.example.element.c_str(),
                             hazard.example.actor.c_str(),
                             hazard.example.other.c_str()};
    for (const auto report : readers) report(&told);
  }
}

Checker& LockedChecker::change() {
  if (std::exchange(is_changed_, true)) return checker_;
  hand_over_host_writes(checker_);
  watch(hand_over_host_values(checker_));
  return checker_;
}

Checker& LockedChecker::change_before(const ByteMap& written) {
  unseen_reads_.settle(written, change());
  return checker_;
}

PlaceId LockedChecker::place_here(UseKind kind, const std::string& label, const void* caller) {
  return checker_.shadow.places.of_call(kind, label, current_stack(caller));
}

void LockedChecker::watch(const ByteMap& bytes) {
  for (const ByteRange range : bytes.extents()) {
    pages_watched_for_access.set(range, true);
    watch_for_free(range);
  }
}

// NOLINTNEXTLINE(readability-convert-member-functions-to-static): it needs the lock
void LockedChecker::watch_for_free(ByteRange range) { pages_watched_for_free.set(range, true); }

void subscribe(void (*report)(const KbudgetHazard*)) {
  const LockedChecker locked;
  process().readers.push_back(report);
}

bool has_subscribers() {
  const LockedChecker locked;
  return !process().readers.empty();
}

}  // namespace kbudget::detail::sanitizer
