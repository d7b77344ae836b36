// Host code touches watched memory in loops, so each thread remembers where the checker has which interest, and
// collects the writes that can wait.
#include "sanitizer/instrumentation/host_accesses.hpp"

#include <pthread.h>

#include <array>
#include <memory>
#include <thread>
#include <vector>

#include "sanitizer/instrumentation/access_recorder.hpp"
#include "sanitizer/instrumentation/current_stack.hpp"
#include "sanitizer/locked_checker.hpp"

namespace kbudget::detail::sanitizer {
namespace {

class SpinLock {
 public:
  void lock() {
    while (busy_.exchange(true, std::memory_order_acquire)) std::this_thread::yield();
  }
  void unlock() { busy_.store(false, std::memory_order_release); }

 private:
  std::atomic<bool> busy_{false};
};

struct KnownInterest {
  std::uint64_t version = 0;
  ByteRange range;  ///< Within one page.
  Interest interest = Interest::none;
};

struct HostThread {
  /// By access and page, and twice for each, since a page may have an array with an interest beside one without.
  std::array<std::array<std::array<KnownInterest, 2>, 1024>, 2> known;
  OpenCalls calls;
  SpinLock writes_lock;
  std::unique_ptr<AccessRecorder> writes;
  std::uint64_t writes_put_off = 0;
  std::atomic<bool> is_taken{true};
};

[[gnu::tls_model("initial-exec")]] __thread HostThread* own_thread = nullptr;

// Under the checker's lock. A new thread takes the place of one that has ended.
std::vector<std::unique_ptr<HostThread>>& threads() {
  static auto* const all = new std::vector<std::unique_ptr<HostThread>>;
  return *all;
}

void retire(void* thread) {
  const Unobserved unobserved;
  own_thread = nullptr;
  thread_state.context = {};
  static_cast<HostThread*>(thread)->is_taken = false;
}

[[gnu::noinline]] HostThread& enroll() {
  const LockedChecker locked;
  static const pthread_key_t at_thread_end = [] {
    pthread_key_t key{};
    pthread_key_create(&key, retire);
    return key;
  }();
  for (const auto& thread : threads()) {
    if (own_thread == nullptr && !thread->is_taken.exchange(true)) own_thread = thread.get();
  }
  if (own_thread == nullptr) own_thread = threads().emplace_back(std::make_unique<HostThread>()).get();
  pthread_setspecific(at_thread_end, own_thread);
  own_thread->calls = {};
  thread_state.context.calls = &own_thread->calls;
  return *own_thread;
}

[[gnu::noinline]] KnownInterest learn_interest(Address address, Access access) {
  const LockedChecker locked;
  const ByteRange page = ByteRange::page_at(address);
  KnownInterest known{checker_version.load(), page};
  known.interest = locked.peek().interest(address, access, known.range);
  if (access == Access::write && locked.unseen_reads().holds(address, known.range)) known.interest = Interest::now;
  if (known.interest == Interest::none && !locked.peek().follows_accesses(page) &&
      !locked.unseen_reads().overlaps(page))
    pages_watched_for_access.set(page, false);
  return known;
}

[[gnu::noinline]] void put_off_write(HostThread& thread, ByteRange range, const void* caller) {
  const Unobserved unobserved;
  const auto key = [&] { return AccessRecorder::key_of(caller, thread_state.context.key); };
  thread.writes_lock.lock();
  if (!thread.writes) thread.writes = std::make_unique<AccessRecorder>();
  AccessRecorder& writes = *thread.writes;
  const bool is_added = (range.size() == 8 && writes.try_add<8, 8>(range.begin, Access::write, key)) ||
                        (range.size() == 4 && writes.try_add<4, 4>(range.begin, Access::write, key));
  if (!is_added) writes.add(range, Access::write, caller, key(), no_guard);
  // Handing them over shows where the checker's interest has ended, and takes time for each page.
  const bool are_enough = ++thread.writes_put_off >= (1U << 16U) + (256 * writes.cells().pages());
  thread.writes_lock.unlock();
  if (are_enough) LockedChecker().change();
}

[[gnu::noinline]] void tell_now(HostThread& thread, ByteRange range, Access access, const void* caller) {
  const Unobserved unobserved;
  if (access == Access::read) {
    const std::scoped_lock lock(thread.writes_lock);
    if (thread.writes && thread.writes->cells().has_written(range)) return;
  }
  const SharedStack stack = current_stack(caller);
  const bool is_mpi = !is_observed_code(caller) && is_inside_mpi(*stack);
  LockedChecker locked;
  Checker& checker = access == Access::write ? locked.change_before(range) : locked.change();
  Footprint footprint;
  footprint.of(access) = {range, checker.shadow.places.of_call(UseKind::host_code, "", stack)};
  if (is_mpi) {
    checker.note(std::move(footprint));
  } else {
    checker.use({UseKind::host_code, {}, std::move(footprint), Side::device});
  }
}

}  // namespace

void hand_over_host_writes(Checker& checker) {
  for (const auto& thread : threads()) {
    const std::scoped_lock lock(thread->writes_lock);
    if (std::exchange(thread->writes_put_off, 0) != 0) checker.note(thread->writes->take(checker.shadow.places, 0));
  }
}

void observe_host_access(ByteRange range, Access access, const void* caller) {
  HostThread& thread = own_thread != nullptr ? *own_thread : enroll();
  auto& by_page = thread.known[static_cast<std::size_t>(access)];
  auto& [known, spare] = by_page[range.begin / page_bytes % by_page.size()];
  const std::uint64_t version = checker_version.load(std::memory_order_acquire);
  const auto holds = [&](const KnownInterest& it) { return it.version == version && it.range.contains(range.begin); };
  if (!holds(known)) {
    if (!holds(spare)) spare = learn_interest(range.begin, access);
    std::swap(known, spare);
  }
  const bool is_uniform = range.end <= known.range.end;
  if (is_uniform && known.interest == Interest::none) return;
  // The calls within a library are no part of the context, so a site there would stand for many lines.
  if (is_uniform && known.interest == Interest::later && is_observed_code(caller)) {
    put_off_write(thread, range, caller);
  } else {
    tell_now(thread, range, access, caller);
  }
}

}  // namespace kbudget::detail::sanitizer
