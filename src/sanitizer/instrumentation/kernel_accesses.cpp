#include "sanitizer/instrumentation/kernel_accesses.hpp"

#include <atomic>
#include <string>
#include <utility>

#include "sanitizer/instrumentation/access_recorder.hpp"
#include "sanitizer/instrumentation/kernel_footprint.hpp"
#include "sanitizer/instrumentation/per_thread.hpp"
#include "sanitizer/locked_checker.hpp"
#include "sanitizer/settings.hpp"
#include "util/at_exit.hpp"

namespace kbudget::detail::sanitizer {
namespace {

// Under the device's lock.
struct Device {
  AccessRecorder recorder;
  OpenCalls calls;
  ByteMap lasting_memory;

  int depth = 0;  ///< A kernel that launches another counts as one.
  ByteRange closure;
  ByteMap own_memory;
  ByteMap results;
  bool has_hooks = false;
  Address skipped_bytes_before = 0;
  ByteRange last_locks;  ///< The allocation of the last lock that the kernel took.
};

// Never destroyed, since static Views launch kernels when they are.
Device& device() {
  static auto* const only = new Device;
  return *only;
}

std::atomic<bool> has_missed_a_kernel{false};

struct Launcher {
  std::string next_label;
  Queue queue;  ///< Of its last kernel, like the next.
  PlaceId place = Places::unknown;
  bool is_launching = false;
};

Launcher& launcher() { return per_thread<Launcher>(); }

void use_results(LockedChecker& locked, ByteMap results) {
  locked.watch(results);
  locked.change().use({UseKind::kernel, launcher().queue, {{}, std::move(results)}});
}

void set_guard(Guard guard, Address lock) {
  CallContext& context = thread_state.context;
  context.key ^= (context.guard ^ guard) * 0xD6E8FEB86659FD93U;
  context.guard = guard;
  context.lock = lock;
}

// An array of locks gets a few guards, since each guard multiplies the sites.
Guard guard_of(Address lock) {
  constexpr Address told_apart_bytes = 64;
  ByteRange& locks = device().last_locks;
  if (!locks.contains(lock)) locks = part_at(LockedChecker().peek().shadow.allocations, lock).range;
  return locks.begin + ((lock - locks.begin) % told_apart_bytes);
}

}  // namespace

void name_kernel(const char* label) {
  const Unobserved unobserved;
  launcher().next_label = label;
}

bool missed_a_kernel() { return has_missed_a_kernel; }

void begin_kernel(std::uint32_t instance, ByteRange closure) {
  if (!is_on() || device().depth++ > 0) return;
  Device& own = device();
  own.skipped_bytes_before = thread_state.set_skipped_bytes(ThreadState::all_bytes);
  own.closure = closure;
  // As much stack as CUDA gives a thread, for a team's threads on other stacks to reach.
  own.own_memory = ByteRange{closure.begin - (Address{512} * 1024), closure.end};
  own.has_hooks = false;
  own.last_locks = {};
  Launcher& thread = launcher();
  thread.is_launching = true;
  thread.queue = {Queue::Kind::instance, instance};
  thread.place = LockedChecker().place_here(UseKind::kernel, std::exchange(thread.next_label, {}));
}

void end_kernel() {
  if (!is_on() || device().depth == 0) return;
  Device& own = device();
  if (--own.depth > 0) return;
  if (!own.has_hooks) has_missed_a_kernel = true;
  launcher().is_launching = false;
  {
    LockedChecker locked;
    Checker& checker = locked.change();
    Footprint footprint = own.recorder.take(checker.shadow.places, launcher().place);
    complete_footprint(footprint, {own.closure, own.own_memory, own.lasting_memory}, checker.shadow.allocations);
    checker.use({UseKind::kernel, launcher().queue, std::move(footprint), Side::host});
    if (!own.results.empty()) use_results(locked, std::exchange(own.results, {}));
  }
  thread_state.set_skipped_bytes(own.skipped_bytes_before);
}

void run_device_code(void (*work)(const void* context, int rank), const void* context, int rank) {
  if (thread_state.kernel != nullptr) {
    work(context, rank);
    return;
  }
  const AtExit restore([before = thread_state] { thread_state = before; });
  thread_state = {0, ThreadState::all_bytes, nullptr, {}, nullptr, nullptr};
  if (!is_on() || device().depth == 0) {
    work(context, rank);
    return;
  }
  // Any stack reaches this far. The hooks take longer for variables that lie deeper.
  constexpr Address near_bytes = Address{64} * 1024;
  Device& own = device();
  own.calls.depth = 0;
  own.calls.keys[0] = 0;
  thread_state = {own.closure.begin - near_bytes,
                  near_bytes + own.closure.size(),
                  &own.recorder,
                  CallContext{0, &own.calls, own.closure.end, no_guard, 0, 0},
                  &own.recorder,
                  nullptr};
  work(context, rank);
  own.has_hooks |= own.calls.keys[0] != 0;
}

void add_result(ByteRange to) {
  if (!is_on()) return;
  const Unobserved unobserved;
  if (launcher().is_launching) {
    device().results.add({to, launcher().place});
  } else {
    LockedChecker locked;
    use_results(locked, {to, launcher().place});
  }
}

void add_own_memory(ByteRange range) {
  const Unobserved unobserved;
  if (is_on() && device().depth > 0) device().own_memory.add(range);
}

void add_lasting_device_memory(ByteRange range) {
  const Unobserved unobserved;
  if (is_on()) device().lasting_memory.add(range);
}

void remove_lasting_device_memory(ByteRange range) {
  const Unobserved unobserved;
  if (is_on()) device().lasting_memory.remove(range);
  add_own_memory(range);
}

void observe_kernel_access(ByteRange range, Access access, const void* caller) {
  const CallContext& context = thread_state.context;
  if (range.begin < context.stack_end && range.begin >= reinterpret_cast<Address>(__builtin_dwarf_cfa())) return;
  if (range.begin == context.lock && access == Access::write) {
    // The return address of the one hook is no other's, so the key less 1 is free.
    const Unobserved unobserved;
    thread_state.kernel->add(range, access, caller, AccessRecorder::key_of(caller, context.key) - 1, atomic_guard);
    set_guard(no_guard, 0);
    return;
  }
  const Unobserved unobserved;
  thread_state.kernel->add(range, access, caller, AccessRecorder::key_of(caller, context.key), context.guard);
}

void observe_kernel_atomic(ByteRange range, gpu::AtomicOperation operation, const void* caller) {
  const Unobserved unobserved;
  CallContext& context = thread_state.context;
  const std::uint64_t key = AccessRecorder::key_of(caller, context.key);
  if (operation != gpu::AtomicOperation::store)
    thread_state.kernel->add(range, Access::read, caller, key, atomic_guard);
  if (operation == gpu::AtomicOperation::load) return;
  thread_state.kernel->add(range, Access::write, caller, key, atomic_guard);
  const bool releases = range.begin == context.lock;
  if (releases) set_guard(no_guard, 0);
  context.tried_lock = operation == gpu::AtomicOperation::exchange && !releases ? range.begin : 0;
}

void observe_kernel_fence() {
  const Unobserved unobserved;
  CallContext& context = thread_state.context;
  if (const Address lock = std::exchange(context.tried_lock, 0); lock != 0) set_guard(guard_of(lock), lock);
}

}  // namespace kbudget::detail::sanitizer
