#include "sanitizer/instrumentation/kernel_accesses.hpp"

#include <atomic>
#include <string>
#include <utility>

#include "sanitizer/instrumentation/host_accesses.hpp"
#include "sanitizer/instrumentation/kernel_footprint.hpp"
#include "sanitizer/instrumentation/per_thread.hpp"
#include "sanitizer/instrumentation/running_kernel.hpp"
#include "sanitizer/locked_checker.hpp"
#include "sanitizer/settings.hpp"
#include "sanitizer/shadow/memory_values.hpp"

namespace kbudget::detail::sanitizer {
namespace {

// Under the device's lock.
struct Device {
  ByteMap lasting_memory;

  int depth = 0;  ///< A kernel that launches another counts as one.
  ByteMap own_memory;
  ByteMap results;
  bool has_hooks = false;
  Address skipped_bytes_before = 0;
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

[[gnu::always_inline]] inline bool is_variable(Address address) {
  return address < thread_state.context.stack_end && address >= reinterpret_cast<Address>(__builtin_dwarf_cfa());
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
  settle_host_reads();
  RunningKernel& kernel = running_kernel();
  kernel.closure = closure;
  kernel.recorder.order.begin_launch();
  kernel.recorder.reads_left = SpinWatch::reads_for_first_sample;
  own.own_memory = {};
  // As much stack as CUDA gives a thread, for a team's threads on other stacks to reach.
  add_own_memory({closure.begin - (Address{512} * 1024), closure.end});
  own.has_hooks = false;
  Launcher& thread = launcher();
  thread.is_launching = true;
  thread.queue = {Queue::Kind::instance, instance};
  LockedChecker locked;
  thread.place = locked.place_here(UseKind::kernel, std::exchange(thread.next_label, {}));
  locked.change();  // The kernel must know of the host's latest writes.
}

void end_kernel() {
  if (!is_on() || device().depth == 0) return;
  Device& own = device();
  if (--own.depth > 0) return;
  if (!own.has_hooks) has_missed_a_kernel = true;
  launcher().is_launching = false;
  const std::vector<UnwrittenReads::Read> in_total = std::exchange(running_kernel().unwritten_in_total, {});
  if (!own.results.empty()) running_kernel().report_unwritten(in_total);
  {
    LockedChecker locked;
    Checker& checker = locked.change();
    RunningKernel& kernel = running_kernel();
    Footprint footprint = kernel.recorder.take(checker.shadow.places, launcher().place);
    complete_footprint(footprint, {kernel.closure, own.own_memory, own.lasting_memory}, checker.shadow.allocations);
    // What a race has let it read too early is no further fault.
    if (kernel.hazards.has_race()) footprint.unwritten = {};
    for (Hazard& hazard : kernel.hazards.take(checker.shadow.places, launcher().place)) checker.add(std::move(hazard));
    kernel.memory.clear();
    checker.use({UseKind::kernel, launcher().queue, std::move(footprint), Side::host});
    if (!own.results.empty()) use_results(locked, std::exchange(own.results, {}));
  }
  thread_state.set_skipped_bytes(own.skipped_bytes_before);
}

bool checks_stage() { return is_on() && device().depth == 1; }

void note_hooks() { device().has_hooks = true; }

void compare_functor(ByteRange copy, Address original) {
  if (thread_state.kernel == nullptr) return;
  const Unobserved unobserved;
  if (has_same_values(copy, original)) return;
  running_kernel().hazards.add(HazardKind::wrong_side, {}, []() -> KernelHazards::Entry {
    return {
        {std::make_shared<const CallStack>(std::vector<std::uint64_t>()), Access::write}, {}, HazardForm::own_functor};
  });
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
  if (!is_on() || device().depth == 0) return;
  device().own_memory.add(range);
  running_kernel().memory.add_registers(range, false);
}

void add_lasting_device_memory(ByteRange range) {
  const Unobserved unobserved;
  if (is_on()) device().lasting_memory.add(range);
}

void remove_lasting_device_memory(ByteRange range) {
  const Unobserved unobserved;
  if (!is_on()) return;
  device().lasting_memory.remove(range);
  if (device().depth == 0) return;
  device().own_memory.add(range);
  running_kernel().settle_writes();
}

void add_stack(ByteRange range) { running_kernel().memory.add_registers(range, true); }

void remove_stack(ByteRange range) { running_kernel().memory.remove_lasting_registers(range); }

void observe_kernel_access(ByteRange range, Access access, const void* caller) {
  if (is_variable(range.begin) || (access == Access::read && thread_state.is_in_launch(range.begin))) return;
  const Unobserved unobserved;
  running_kernel().access(range, access, caller);
}

void observe_kernel_volatile(ByteRange range, Access access, const void* caller) {
  if (is_variable(range.begin)) return;
  const Unobserved unobserved;
  running_kernel().volatile_access(range, access, caller);
}

void observe_kernel_atomic(ByteRange range, gpu::AtomicOperation operation, const void* caller) {
  if (is_variable(range.begin)) return;
  const Unobserved unobserved;
  running_kernel().atomic(range, operation, caller);
}

void observe_kernel_fence() {
  const Unobserved unobserved;
  running_kernel().fence();
}

void observe_kernel_index(BadIndex index) {
  running_kernel().history().bad_indices.add(std::move(index));
  running_kernel().choose_ways();
}

}  // namespace kbudget::detail::sanitizer
