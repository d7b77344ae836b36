#include "sanitizer/instrumentation/kernel_threads.hpp"

#include <utility>

namespace kbudget::detail::sanitizer {
namespace {

// Any stack reaches this far. The hooks take longer for variables that lie deeper.
constexpr Address near_bytes = Address{64} * 1024;

}  // namespace

void begin_stage(StageNames names, const ThreadControl& control) {
  RunningKernel& kernel = running_kernel();
  kernel.recorder.order.begin_stage(names.lower.empty() ? std::max<std::size_t>(names.lanes, 1) : 0);
  kernel.hazards.begin_stage(std::move(names));
  kernel.control = control;
  thread_state.kernel = &kernel.recorder;
  thread_state.sees_all = true;
  thread_state.launch_begin = kernel.closure.begin - near_bytes;
  thread_state.launch_bytes = near_bytes + kernel.closure.size();
}

void end_stage() {
  running_kernel().races.judge_last_write();
  running_kernel().repeated_atomics.end_stage(running_kernel().hazards);
  running_kernel().atomics.clear();
}

void TeamOrder::begin(std::int64_t unit, const std::array<ByteRange, 2>& scratch, std::size_t lanes) {
  RunningKernel& kernel = running_kernel();
  unit_ = unit;
  lanes_ = lanes;
  scratch_ = scratch;
  barrier_ = lanes_met_ = 0;
  arriving_ = at_barrier_ = {};
  if (!seen_by_thread_.empty()) seen_by_thread_.clear();
  kernel.recorder.order.enter_unit(lanes == 0 ? unit - 1 : unit);
  for (const int level : {0, 1}) {
    if (const ByteRange data = scratch[static_cast<std::size_t>(level)]; !data.empty())
      kernel.memory.add_scratch(data, level);
  }
}

// NOLINTNEXTLINE(readability-make-member-function-const): it changes the order of the kernel
void TeamOrder::resume() { running_kernel().recorder.order.enter_unit(unit_); }

void TeamOrder::end() {
  RunningKernel& kernel = running_kernel();
  for (const ByteRange data : scratch_) {
    if (data.empty()) continue;
    kernel.races.judge_last_write();
    kernel.memory.forget_scratch(data);
  }
}

void TeamOrder::meet(Awaited whom) {
  lanes_met_ = running_kernel().recorder.order.next();
  if (whom != Awaited::team) return;
  barrier_ = lanes_met_;
  at_barrier_ = std::exchange(arriving_, {});
}

// NOLINTNEXTLINE(readability-make-member-function-const)
void TeamOrder::begin_thread(std::size_t place, Address stack_end, OpenCalls& calls) {
  RunningKernel& kernel = running_kernel();
  if (lanes_ != 0) kernel.recorder.order.enter_thread(place, 0, 0);
  kernel.lanes_alike_since = lanes_ > 1 ? kernel.recorder.order.here.now : 0;
  kernel.choose_ways();
  calls.depth = 0;
  thread_state.context = {0, &calls, stack_end, no_guard, 0, 0};
  thread_state.skipped_begin = stack_end - near_bytes;
  thread_state.set_skipped_bytes(near_bytes);
}

// NOLINTNEXTLINE(readability-convert-member-functions-to-static): it pairs with `begin_thread`
void TeamOrder::end_thread() {
  thread_state.set_skipped_bytes(ThreadState::all_bytes);
  if (thread_state.has_history) running_kernel().end_thread();
}

TeamOrder::Paused TeamOrder::pause_thread(Awaited whom) {
  RunningKernel& kernel = running_kernel();
  const KernelOrder& order = kernel.recorder.order;
  kernel.settle_writes();
  if (lanes_ == 0) unit_ = order.unit();
  Paused paused{thread_state.skipped_begin, thread_state.context, order.here, kernel.lanes_alike_since, nullptr};
  if (!std::exchange(thread_state.has_history, false)) return paused;
  paused.history = std::make_unique<ThreadHistory>(std::exchange(kernel.past, {}));
  const Knowledge seen = paused.history->seen;
  if (whom == Awaited::team) {
    arriving_ = {kernel.atomics.join(arriving_.seen, seen), arriving_.has_fence || paused.history->fence};
  } else if (whom != Awaited::nobody && seen != 0) {
    Knowledge& of_thread = seen_by_thread_[KernelOrder::place_of(order.here.now) / lanes_];
    of_thread = kernel.atomics.join(of_thread, seen);
  }
  return paused;
}

void TeamOrder::resume_thread(Paused& paused, std::size_t place, Awaited whom) {
  RunningKernel& kernel = running_kernel();
  KernelOrder& order = kernel.recorder.order;
  if (lanes_ != 0) {
    order.enter_thread(place, whom == Awaited::team ? barrier_ : paused.viewpoint.barrier,
                       whom == Awaited::nobody ? paused.viewpoint.lanes_met : lanes_met_);
  } else {
    order.split();
  }
  const bool stays_alike = whom == Awaited::nobody || whom == Awaited::lanes_in_step || paused.lanes_alike_since == 0;
  kernel.lanes_alike_since = stays_alike ? paused.lanes_alike_since : lanes_met_;
  thread_state.skipped_begin = paused.skipped_begin;
  thread_state.context = paused.context;
  if (paused.history) kernel.history() = std::move(*paused.history);

  // A meeting is as good as a fence for what any of its threads has seen, and one's fence serves them all.
  News news = whom == Awaited::team ? at_barrier_ : News();
  if (whom != Awaited::nobody && whom != Awaited::team && !seen_by_thread_.empty())
    news.seen = seen_by_thread_[place / lanes_];
  if (news.seen != 0) kernel.history().known = kernel.past.seen = kernel.atomics.join(kernel.past.seen, news.seen);
  if (news.has_fence) {
    kernel.history().fence = Viewpoint{barrier_ - one_part, barrier_, barrier_};
    kernel.past.released = 0;
  }
  kernel.choose_ways();
}

std::int64_t running_iteration() { return running_kernel().recorder.order.unit(); }

void stop_iterations() { running_kernel().history().is_last_iteration = true; }

bool begin_iteration() {
  const Unobserved unobserved;
  RunningKernel& kernel = running_kernel();
  const bool goes_on = !kernel.past.is_last_iteration;
  if (thread_state.has_history) kernel.end_thread();
  if (goes_on) kernel.recorder.order.begin_next_iteration();
  return goes_on;
}

void set_lanes_alike(bool are_alike) {
  RunningKernel& kernel = running_kernel();
  if (are_alike) kernel.recorder.order.split();
  kernel.lanes_alike_since = are_alike ? kernel.recorder.order.here.now : 0;
  kernel.choose_ways();
}

SharedStack stack_of_meeting(const void* caller) {
  AccessRecorder& recorder = running_kernel().recorder;
  const CallContext& context = thread_state.context;
  return recorder.sites.stack_of(recorder.site_at(caller, AccessRecorder::key_of(caller, context.key), context.guard));
}

void add_divergence(std::size_t place, const SharedStack& stack, std::size_t other, const SharedStack& other_stack) {
  RunningKernel& kernel = running_kernel();
  kernel.hazards.add(HazardKind::divergent, {}, [&]() -> KernelHazards::Entry {
    const auto actor_at = [&](std::size_t it) {
      return kernel.hazards.actor_of((kernel.recorder.order.here.now & ~part_bits) | (it * one_part));
    };
    return {{stack},
            {"", actor_at(place), actor_at(other) + (other_stack ? " waits" : " never comes")},
            HazardForm::usual,
            {other_stack}};
  });
}

}  // namespace kbudget::detail::sanitizer
