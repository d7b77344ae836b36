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
#include "sanitizer/instrumentation/host_values.hpp"
#include "sanitizer/locked_checker.hpp"
#include "sanitizer/shadow/poison.hpp"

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
  bool has_unwritten = false;  ///< Anywhere in the range.
};

struct HostThread {
  /// By access and page, and twice for each, since a page may have an array with an interest beside one without.
  std::array<std::array<std::array<KnownInterest, 2>, 1024>, 2> known;
  OpenCalls calls;
  SpinLock writes_lock;
  std::unique_ptr<AccessRecorder> writes;
  std::uint64_t writes_put_off = 0;
  HostValues values;
  ByteRange stack;
  std::atomic<bool> is_taken{true};
};

[[gnu::tls_model("initial-exec")]] __thread HostThread* own_thread = nullptr;

// Under the checker's lock. A new thread takes the place of one that has ended.
std::vector<std::unique_ptr<HostThread>>& threads() {
  static auto* const all = new std::vector<std::unique_ptr<HostThread>>;
  return *all;
}

ByteRange own_stack() {
  pthread_attr_t attributes;
  if (pthread_getattr_np(pthread_self(), &attributes) != 0) return {};
  void* first = nullptr;
  std::size_t bytes = 0;
  pthread_attr_getstack(&attributes, &first, &bytes);
  pthread_attr_destroy(&attributes);
  // Without a limit, the first thread's is said to reach down to the heap.
  const ByteRange stack = ByteRange::at(first, bytes);
  return {stack.end - std::min<std::size_t>(bytes, std::size_t{1} << 28U), stack.end};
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
  own_thread->stack = {};
  thread_state.context.calls = &own_thread->calls;
  return *own_thread;
}

[[gnu::noinline]] KnownInterest learn_interest(Address address, Access access) {
  const LockedChecker locked;
  const ByteRange page = ByteRange::page_at(address);
  KnownInterest known{checker_version.load(), page};
  known.interest = locked.peek().interest(address, access, known.range);
  if (access == Access::write && locked.unseen_reads().holds(address, known.range)) known.interest = Interest::now;
  known.has_unwritten = access == Access::read && locked.peek().shadow.unwritten.overlaps(known.range);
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
  constexpr auto knows = AccessRecorder::Knows::own_strand;
  const bool is_added = (range.size() == 8 && writes.try_add<8, 8, Access::write, knows>(range.begin, key)) ||
                        (range.size() == 4 && writes.try_add<4, 4, Access::write, knows>(range.begin, key));
  if (!is_added) writes.add_write(range, writes.site_at(caller, key(), no_guard));
  // Handing them over shows where the checker's interest has ended, and takes time for each page.
  const bool are_enough = ++thread.writes_put_off >= (1U << 16U) + (256 * writes.cells.pages());
  thread.writes_lock.unlock();
  if (are_enough) LockedChecker().change();
}

[[gnu::noinline]] void tell_now(HostThread& thread, ByteRange range, Access access, const void* caller) {
  const Unobserved unobserved;
  if (access == Access::read) {
    const std::scoped_lock lock(thread.writes_lock);
    if (thread.writes && range.size() <= 16 && thread.writes->has_written(range)) return;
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

[[gnu::noinline]] void follow_values(HostThread& thread, ByteRange range, Access access, const void* caller) {
  const Unobserved unobserved;
  if (thread.stack.empty()) thread.stack = own_stack();
  if (thread.stack.contains(range.begin) && access == Access::write) return;
  LockedChecker locked;
  thread.values.follow(range, access, caller);
  thread_state.sees_all = thread.values.is_waiting();
  if (thread.values.has_news()) locked.change();
}

[[gnu::noinline]] void follow_unwritten_read(HostThread& thread, ByteRange range, const void* caller) {
  const Unobserved unobserved;
  LockedChecker locked;
  if (!locked.peek().shadow.unwritten.overlaps(range)) return;
  // A byte or two may look like the poison by chance, after a write that was put off.
  if (poison::words_in(range).empty()) locked.change();
  thread.values.read(range, caller, thread_state.last_write, locked.peek());
  thread_state.sees_all = thread.values.is_waiting();
}

void observe_watched(HostThread& thread, ByteRange range, Access access, const void* caller) {
  auto& by_page = thread.known[static_cast<std::size_t>(access)];
  auto& [known, spare] = by_page[range.begin / page_bytes % by_page.size()];
  const std::uint64_t version = checker_version.load(std::memory_order_acquire);
  const auto holds = [&](const KnownInterest& it) { return it.version == version && it.range.contains(range.begin); };
  if (!holds(known)) {
    if (!holds(spare)) spare = learn_interest(range.begin, access);
    std::swap(known, spare);
  }
  const bool is_uniform = range.end <= known.range.end;
  const bool may_be_unwritten = is_uniform ? known.has_unwritten && poison::may_touch(range) : access == Access::read;
  // The calls within a library are no part of the context, so a site there would stand for many lines.
  if (is_uniform && known.interest == Interest::later && is_observed_code(caller)) {
    put_off_write(thread, range, caller);
  } else if (!is_uniform || known.interest != Interest::none) {
    tell_now(thread, range, access, caller);
  }
  if (may_be_unwritten) follow_unwritten_read(thread, range, caller);
}

}  // namespace

void hand_over_host_writes(Checker& checker) {
  for (const auto& thread : threads()) {
    const std::scoped_lock lock(thread->writes_lock);
    if (std::exchange(thread->writes_put_off, 0) != 0) checker.note(thread->writes->take(checker.shadow.places, 0));
  }
}

ByteMap hand_over_host_values(Checker& checker) {
  ByteMap unwritten;
  for (const auto& thread : threads()) {
    if (thread->values.has_news()) unwritten.add(thread->values.tell_news(checker));
  }
  return unwritten;
}

void settle_host_reads() {
  LockedChecker locked;
  bool has_news = false;
  for (const auto& thread : threads()) {
    if (thread->values.is_waiting()) thread->values.finish();
    has_news |= thread->values.has_news();
  }
  if (has_news) locked.change();
}

void settle_host_write() {
  if (own_thread == nullptr) return;
  LockedChecker locked;
  own_thread->values.settle_write();
  if (own_thread->values.has_news()) locked.change();
}

void observe_host_index(BadIndex index) {
  HostThread& thread = own_thread != nullptr ? *own_thread : enroll();
  const LockedChecker locked;
  // Device memory is on the wrong side, whatever the index.
  if (part_at(locked.peek().shadow.allocations, index.view).side() != Side::both) return;
  thread.values.add(std::move(index));
  thread_state.sees_all = true;
}

void observe_host_access(ByteRange range, Access access, const void* caller) {
  HostThread& thread = own_thread != nullptr ? *own_thread : enroll();
  if (!thread_state.sees_all) {
    observe_watched(thread, range, access, caller);
    return;
  }
  follow_values(thread, range, access, caller);
  if (pages_watched_for_access.has_any(range)) observe_watched(thread, range, access, caller);
}

}  // namespace kbudget::detail::sanitizer
