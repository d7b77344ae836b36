// Host code touches watched memory in loops, so each thread remembers where the tracker has which interest, and
// collects the writes that can wait.
#include "simulated_gpu/tracking/host_accesses.hpp"

#include <pthread.h>

#include <array>
#include <memory>
#include <thread>
#include <vector>

#include "simulated_gpu/tracking/process_tracker.hpp"

namespace kbudget::detail::tracking {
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
  ByteRange range;
  Interest interest = Interest::none;
};

struct HostThread {
  std::array<std::array<KnownInterest, 256>, 2> known;  ///< By access and page.
  SpinLock writes_lock;
  AccessLog writes;
  std::atomic<bool> is_taken{true};
};

[[gnu::tls_model("initial-exec")]] __thread HostThread* own_thread = nullptr;

// Under the tracker's lock. A new thread takes the place of one that has ended.
std::vector<std::unique_ptr<HostThread>>& threads() {
  static auto* const all = new std::vector<std::unique_ptr<HostThread>>;
  return *all;
}

void retire(void* thread) {
  const Unobserved unobserved;
  own_thread = nullptr;
  static_cast<HostThread*>(thread)->is_taken = false;
}

HostThread& enroll() {
  const LockedTracker locked;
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
  return *own_thread;
}

[[gnu::noinline]] void learn_interest(KnownInterest& known, Address address, Access access) {
  const LockedTracker locked;
  const ByteRange page = WatchedPages::page_at(address);
  known = {tracker_version.load(), ByteRange::everything(), Interest::none};
  known.interest = locked.peek().interest(address, access, known.range);
  if (access == Access::write && locked.unseen_reads().holds(address, known.range)) known.interest = Interest::now;
  if (known.interest == Interest::none && known.range.contains(page) && !locked.peek().follows_accesses(page)) {
    pages_watched_for_access.set(page, false);
  }
}

[[gnu::noinline]] void put_off_write(HostThread& thread, ByteRange range) {
  // Handing them over shows where the tracker's interest has ended.
  constexpr std::uint64_t most_put_off = 1U << 16U;
  const Unobserved unobserved;
  thread.writes_lock.lock();
  if (!thread.writes.try_add(range.begin, range.size(), Access::write)) thread.writes.add(range, Access::write);
  const bool is_full = thread.writes.accesses() >= most_put_off;
  thread.writes_lock.unlock();
  if (is_full) LockedTracker().change();
}

[[gnu::noinline]] void tell_now(HostThread& thread, ByteRange range, Access access, const void* caller) {
  const Unobserved unobserved;
  if (access == Access::read) {
    const std::scoped_lock lock(thread.writes_lock);
    if (thread.writes.has_written(range)) return;
  }
  LockedTracker locked(caller);
  if (access == Access::write) locked.change_before(range);
  if (caller != nullptr) {
    locked.change().access_from_host(range, access);
    return;
  }
  locked.change().note(access == Access::read ? Footprint{range} : Footprint{{}, range});
}

// `caller` is null for a library.
[[gnu::always_inline]] inline void observe(ByteRange range, Access access, const void* caller) {
  HostThread& thread = own_thread != nullptr ? *own_thread : enroll();
  auto& by_page = thread.known[static_cast<std::size_t>(access)];
  KnownInterest& known = by_page[range.begin / WatchedPages::page_bytes % by_page.size()];
  if (known.version != tracker_version.load(std::memory_order_acquire) || !known.range.contains(range.begin)) {
    learn_interest(known, range.begin, access);
  }
  const bool is_uniform = range.end <= known.range.end;
  if (is_uniform && known.interest == Interest::none) return;
  if (is_uniform && known.interest == Interest::later && range.size() <= WatchedPages::page_bytes) {
    put_off_write(thread, range);
  } else {
    tell_now(thread, range, access, caller);
  }
}

}  // namespace

void hand_over_host_writes(Tracker& tracker) {
  Footprint footprint;
  for (const auto& thread : threads()) {
    const std::scoped_lock lock(thread->writes_lock);
    thread->writes.move_to(footprint);
  }
  if (!footprint.writes.empty()) tracker.note(footprint);
}

void observe_host_access(ByteRange range, Access access, const void* caller) { observe(range, access, caller); }

void observe_library_access(ByteRange range, Access access) { observe(range, access, nullptr); }

void observe_free(ByteRange range, const void* caller) {
  LockedTracker locked(caller);
  if (!locked.peek().knows(range)) return;
  locked.unseen_reads().release(range, locked.change());
  locked.change().free(range);
}

}  // namespace kbudget::detail::tracking
