#include "simulated_gpu/tracking/kernels.hpp"

#include <atomic>
#include <memory>
#include <mutex>
#include <set>
#include <string>
#include <unordered_map>
#include <vector>

#include "simulated_gpu/tracking/kernel_footprint.hpp"
#include "simulated_gpu/tracking/origins.hpp"
#include "simulated_gpu/tracking/per_thread.hpp"
#include "simulated_gpu/tracking/process_tracker.hpp"
#include "simulated_gpu/tracking/settings.hpp"

namespace kbudget::detail::tracking {
namespace {

/// Of the launches that have one call stack.
struct History {
  Sampling sampling;
  std::uint64_t renewals = 0;
  bool follows_stored_pointers = false;
};

struct Logs {
  AccessLog accesses;
  AccessLog atomics;
};

struct Kernels {
  std::unordered_map<std::uint64_t, History> histories;  ///< By the key of the stack.
  std::atomic<std::uint64_t> renewals{0};
  std::atomic<bool> missed_one{false};

  int depth = 0;  ///< A kernel that launches another counts as one.
  Queue queue;
  SharedOrigin origin;
  History* history = nullptr;
  ThreadMode mode_before{};
  ByteSet results;

  std::mutex mutex;                    ///< For the rest, which other threads use too.
  std::set<std::uint64_t> in_hazards;  ///< Keys of stacks, until their next launch.
  ObservedLaunch launch;
  std::uint64_t accesses = 0;
  std::vector<std::unique_ptr<Logs>> spare_logs;
};

// Never destroyed, since static Views launch kernels when they are.
Kernels& kernels() {
  static auto* const only = new Kernels;
  return *only;
}

struct KernelThread {
  int depth;
  Logs* logs;
  ThreadMode mode_before;
  bool has_skipped;
  bool has_observed;
};

[[gnu::tls_model("initial-exec")]] __thread KernelThread own_part{};

struct Launcher {
  std::string next_label;
  SharedOrigin last_origin;
};

Launcher& launcher() { return per_thread<Launcher>(); }

}  // namespace

void name_kernel(const char* label) {
  const Unobserved unobserved;
  launcher().next_label = label;
}

void renew_allowances() { ++kernels().renewals; }

void renew_allowance(const CallStack& launch) {
  const std::scoped_lock lock(kernels().mutex);
  kernels().in_hazards.insert(launch.key);
}

bool missed_a_kernel() { return kernels().missed_one; }

void begin_kernel(std::uint32_t instance, ByteRange functor) {
  Kernels& all = kernels();
  if (!is_on() || all.depth++ > 0) return;
  all.mode_before = thread_mode;
  thread_mode = {nullptr, true};
  all.queue = {Queue::Kind::instance, instance};
  all.origin = launcher().last_origin = origin_here(UseKind::kernel, std::exchange(launcher().next_label, {}));
  all.history = &all.histories[all.origin->stack->key];
  const std::scoped_lock lock(all.mutex);
  const bool was_in_hazard = all.in_hazards.erase(all.origin->stack->key) != 0;
  if (std::exchange(all.history->renewals, all.renewals) != all.renewals || was_in_hazard)
    all.history->sampling.renew_allowance();
  all.history->sampling.begin_launch();
  all.results = {};
  all.launch = {{}, functor};
  all.accesses = 0;
}

void end_kernel() {
  Kernels& all = kernels();
  if (all.depth == 0) return;
  if (--all.depth > 0) return;
  all.history->sampling.end_launch(all.accesses);
  // Even an empty loop reads its bounds.
  if (all.accesses == 0) all.missed_one = true;
  {
    LockedTracker locked;
    Tracker& tracker = locked.change();
    KernelFootprint kernel = footprint_of(all.launch, tracker.allocations(), all.history->follows_stored_pointers);
    kernel.footprint.writes.add(all.results);
    locked.watch(all.results);
    tracker.use(all.queue, all.origin, kernel.footprint, kernel.host_memory);
    all.launch = {};
  }
  thread_mode = all.mode_before;
}

void add_result(ByteRange to) {
  const Unobserved unobserved;
  if (kernels().depth > 0) kernels().results.add(to);
}

void add_late_result(std::uint32_t instance, ByteRange to) {
  if (!is_on()) return;
  LockedTracker locked;
  locked.watch(to);
  locked.change().use({Queue::Kind::instance, instance}, launcher().last_origin, {{}, to});
}

void add_own_memory(ByteRange range) {
  if (kernels().depth == 0) return;
  const Unobserved unobserved;
  const std::scoped_lock lock(kernels().mutex);
  kernels().launch.own_memory.add(range);
}

void begin_kernel_thread() {
  Kernels& all = kernels();
  if (all.depth == 0 || own_part.depth++ > 0) return;
  own_part = {1, nullptr, thread_mode, false, false};
  thread_mode = {nullptr, true};
  const std::scoped_lock lock(all.mutex);
  if (all.spare_logs.empty()) all.spare_logs.push_back(std::make_unique<Logs>());
  own_part.logs = all.spare_logs.back().release();
  all.spare_logs.pop_back();
  thread_mode.kernel_log = &own_part.logs->accesses;
}

void end_kernel_thread() {
  if (own_part.depth == 0) return;
  if (--own_part.depth > 0) return;
  thread_mode = {nullptr, true};
  {
    std::unique_ptr<Logs> logs(own_part.logs);
    const std::uint64_t accesses = logs->accesses.accesses();
    Footprint seen;
    Footprint atomic;
    logs->accesses.move_to(seen);
    logs->atomics.move_to(atomic);

    Kernels& all = kernels();
    const std::scoped_lock lock(all.mutex);
    all.accesses += accesses;
    all.launch.accesses.reads.add(std::move(seen.reads));
    all.launch.accesses.writes.add(std::move(seen.writes));
    all.launch.accesses.atomics.add(std::move(atomic.writes));
    all.launch.is_complete &= !own_part.has_skipped;
    all.launch.has_observed_iterations |= own_part.has_observed;
    all.spare_logs.push_back(std::move(logs));
  }
  thread_mode = own_part.mode_before;
}

Stretch next_stretch(std::uint64_t done, std::uint64_t size) {
  if (own_part.depth == 0) return {size - done, false};
  Stretch stretch{size - done, true};
  if (done < size) {
    if (observation() == Observation::sample) stretch = kernels().history->sampling.next(done, size);
    (stretch.is_observed ? own_part.has_observed : own_part.has_skipped) = true;
  }
  thread_mode.kernel_log = stretch.is_observed ? &own_part.logs->accesses : nullptr;
  return stretch;
}

void log_kernel_atomic(ByteRange range) {
  AccessLog& log = own_part.logs->atomics;
  if (log.try_add(range.begin, range.size(), Access::write)) return;
  const Unobserved unobserved;
  log.add(range, Access::write);
}

}  // namespace kbudget::detail::tracking
