#include "sanitizer/instrumentation/running_kernel.hpp"

#include <algorithm>
#include <utility>

#include "sanitizer/instrumentation/thread_state.hpp"
#include "sanitizer/locked_checker.hpp"

namespace kbudget::detail::sanitizer {
namespace {

using gpu::AtomicOperation;

const KnownMemory& no_view() {
  static const auto* const none = new KnownMemory;
  return *none;
}

bool may_be_unwritten(const AccessCells::Page& page, ByteRange part) {
  const Cell* const writes = page[Layer::write];
  const Cell* const moved = page[Layer::moved];
  for (std::size_t i = page.index_of(part.begin); i < page.index_of(part.end); ++i) {
    if (is_marked_unwritten(writes[i]) || moved[i] != 0) return true;
  }
  return false;
}

}  // namespace

// Never destroyed, since static Views launch kernels when they are.
RunningKernel& running_kernel() {
  static auto* const only = new RunningKernel;
  return *only;
}

ThreadHistory& RunningKernel::history() {
  thread_state.has_history = true;
  return past;
}

void RunningKernel::choose_ways() {
  AccessRecorder* const quick = past.unwritten.is_waiting() || past.bad_indices.is_waiting() ? nullptr : &recorder;
  thread_state.quick = {quick, lanes_alike_since != 0 ? nullptr : quick};
}

KernelHazards::Entry RunningKernel::entry_for(const KernelAccess& access, HazardForm form) const {
  return {{recorder.sites.stack_of(access.site), access.direction()},
          {access.memory->element_at(access.range.begin), hazards.actor_of(recorder.order.here.now)},
          form};
}

// A GPU's lanes go in step, so all have read before any writes, and a sum that each makes counts once.
void RunningKernel::keep_lanes_in_step(KernelAccess& access, bool accumulates) {
  const std::optional<bool> all_write_it = control.wait_for_lanes(access.range.begin);
  access.known = access.is_atomic() ? past.seen : past.known;
  if (!all_write_it.has_value()) return;
  if (!*all_write_it) {
    if (accumulates) repeated_atomics.add_of_some_lanes(access.site);
  } else if (accumulates) {
    repeated_atomics.add_of_all_lanes(access.site, *access.memory,
                                      [&] { return entry_for(access, HazardForm::repeated_atomic); });
  } else if (!access.is_atomic()) {
    races.add_write_of_all_lanes(access, lanes_alike_since);
  }
}

ByteRange RunningKernel::check_address(const KernelAccess& access) {
  const ByteRange range = access.range;
  const KnownMemory& own = *access.memory;
  std::optional<BadIndex> bad;
  if (past.bad_indices.is_waiting()) {
    bad = past.bad_indices.take_touched(range);
    choose_ways();
  }
  const KnownMemory* const indexed = bad ? memory.at(bad->view) : nullptr;
  const bool can_touch = range.begin < range.end && memory.can_touch(range.begin, own) &&
                         (own.data.contains(range) || memory.can_touch(range.end - 1, own));
  if (!bad && can_touch && own.allows(range)) return range;

  if (indexed != nullptr && indexed->data.begin != 0 && indexed->freed_at == 0) {
    hazards.add(HazardKind::out_of_bounds, *indexed, [&] {
      KernelHazards::Entry entry = entry_for(access, HazardForm::usual);
      entry.example.element = describe_indices(bad->indices);
      entry.example.other = describe_extents(bad->extents);
      return entry;
    });
  } else if (own.data.begin == 0) {
    hazards.add(HazardKind::out_of_bounds, no_view(), [&] { return entry_for(access, HazardForm::no_memory); });
  } else {
    hazards.add(own.freed_at != 0 ? HazardKind::after_free : HazardKind::out_of_bounds, own, [&] {
      KernelHazards::Entry entry = entry_for(access, HazardForm::usual);
      if (own.freed_at == 0) entry.example.other = own.describe_size();
      if (own.freed_at == 0 && own.data.contains(range.begin)) entry.example.element = own.element_at(own.data.end);
      return entry;
    });
  }
  // A loop that has run away would spoil all other Views, and a write to the host's memory might spoil kbudget's.
  constexpr int most_stray_pages = 64;
  const Address page = ByteRange::page_at(range.begin).begin;
  if (own.freed_at == 0 && !own.allows(range) && std::exchange(history().stray_page, page) != page) ++past.stray_pages;
  if (!can_touch || past.stray_pages > most_stray_pages || (!own.is_on_gpu && access.writes())) control.abandon();
  // What a bad index has hit is no further hazard.
  return bad || own.freed_at != 0 ? ByteRange{} : range.within(own.data);
}

void RunningKernel::report_unwritten(const std::vector<UnwrittenReads::Read>& reads) {
  for (const UnwrittenReads::Read& read : reads) {
    const KnownMemory& own = *memory.at(read.range.begin);
    hazards.add(HazardKind::uninitialized, own, [&]() -> KernelHazards::Entry {
      return {{read.stack, Access::read}, {own.element_at(read.unwritten[0].begin), hazards.actor_of(read.strand)}};
    });
  }
}

void RunningKernel::follow(UnwrittenReads::Outcome outcome) {
  report_unwritten(outcome.used);
  unwritten_in_total.insert(unwritten_in_total.end(), outcome.in_total.begin(), outcome.in_total.end());
  for (ByteRange rest : outcome.moved_to) {
    const KnownMemory* const own = memory.at(rest.begin);
    if (own == nullptr || !own->is_on_gpu || !own->allows(rest)) continue;
    for (; !rest.empty(); rest.begin = ByteRange::page_at(rest.begin).end) {
      const ByteRange part = rest.within(ByteRange::page_at(rest.begin));
      bool is_new = false;
      AccessCells::Page& page = recorder.cells.open(part, own->data.begin, recorder.order.here.now, is_new);
      if (is_new) memory.prepare(page, *own);
      for (std::size_t i = page.index_of(part.begin); i < page.index_of(part.end); ++i) {
        Cell& write = recorder.cells.change(page, Layer::write)[i];
        if (!has_access(write)) continue;
        recorder.cells.change(page, Layer::moved)[i] = write & ~needs_care;
        write |= needs_care;
      }
    }
  }
  choose_ways();
}

void RunningKernel::note_unwritten(const KernelAccess& access, const ByteMap& candidates) {
  UnwrittenReads::Read read{access.range, recorder.sites.stack_of(access.site), recorder.order.here.now,
                            UnwrittenReads::still_unwritten(candidates, access.range)};
  if (read.unwritten.empty()) return;
  UnwrittenReads::Outcome outcome;
  if (access.writes()) {
    outcome.used.push_back(std::move(read));
  } else {
    UnwrittenReads& reads = history().unwritten;
    const bool was_waiting = reads.is_waiting();
    read.can_be_use = access.memory->has_numbers() && access.range.size() <= 8;
    reads.read(std::move(read), access.memory->shape.get(), access.memory->data.begin, outcome);
    // GCC announces the store of a struct before its load.
    const ByteRange store{thread_state.last_write, thread_state.last_write + access.range.size()};
    const KnownMemory* const target = was_waiting || store.begin == 0 ? nullptr : memory.at(store.begin);
    if (target != nullptr && target->freed_at == 0 && target->data.contains(store) &&
        strand_of(recorder.cells.at(store.begin, Layer::write)) == recorder.order.here.now &&
        recorder.cells.at(store.begin, Layer::moved) == 0) {
      reads.write(store, outcome);
    }
  }
  follow(std::move(outcome));
}

void RunningKernel::add(KernelAccess access, const void* caller, std::uint64_t key, Guard guard,
                        AtomicOperation operation) {
  const bool accumulates = (operation & gpu::atomic_accumulates) != 0;
  const bool is_functor = closure.contains(access.range.begin);
  access.memory = is_functor ? &no_view() : memory.at(access.range.begin);
  if (access.memory == nullptr || (is_functor && !access.writes())) return;
  access.site = recorder.site_at(caller, key, guard);
  if (is_functor) {
    hazards.add(HazardKind::wrong_side, no_view(), [&] { return entry_for(access, HazardForm::own_functor); });
    return;
  }
  access.known = access.is_atomic() ? past.seen : past.known;
  access.polled = past.polled;
  if (lanes_alike_since != 0 && access.memory->is_on_gpu && (access.layer == Layer::write || accumulates))
    keep_lanes_in_step(access, accumulates);
  if (access.writes()) races.judge_last_write();
  if (access.reads && !std::exchange(access.memory->was_read, true))
    LockedChecker().peek().shadow.dual_views.compare_before_kernel_reads(access.memory->area);

  ByteRange rest = access.range;
  if (!access.memory->data.contains(rest) || access.memory->freed_at != 0 || past.bad_indices.is_waiting())
    rest = check_address(access);
  if (past.unwritten.is_waiting()) {
    UnwrittenReads::Outcome outcome;
    access.writes() ? past.unwritten.write(rest, outcome) : past.unwritten.look_at_write(false, outcome);
    follow(std::move(outcome));
  }
  ByteMap unwritten;
  for (; !rest.empty(); rest.begin = ByteRange::page_at(rest.begin).end) {
    const ByteRange part = rest.within(ByteRange::page_at(rest.begin));
    bool is_new = false;
    AccessCells::Page& page = recorder.cells.open(part, access.memory->data.begin, recorder.order.here.now, is_new);
    if (is_new) memory.prepare(page, *access.memory);
    if (access.uses_value && may_be_unwritten(page, part))
      unwritten.add(memory.maybe_unwritten(page, part, *access.memory));
    if ((operation & gpu::atomic_compares) != 0) races.excuse_guesses(page, part, past.guesses);
    races.add(access, page, part);
  }
  if (races.has_guesses()) races.hand_over_guesses(history().guesses);
  if (!unwritten.empty()) note_unwritten(access, unwritten);
}

void RunningKernel::look_for_spin(Address address, std::uint32_t weight) {
  const SpinWatch::Verdict verdict = history().spin.sample(address, weight);
  if (verdict == SpinWatch::Verdict::works) return;
  recorder.order.make_irregular();
  control.let_others_run(verdict == SpinWatch::Verdict::begins_to_spin);
}

void RunningKernel::access(ByteRange range, Access access, const void* caller) {
  const CallContext& context = thread_state.context;
  if (access == Access::write && range.begin == context.lock) {
    atomic(range, gpu::atomic_store, caller);
    return;
  }
  const bool reads = access == Access::read;
  if (reads && --recorder.reads_left < 0) {
    recorder.reads_left = SpinWatch::reads_for_sample;
    look_for_spin(range.begin, SpinWatch::plain_weight);
  }
  add({range, reads ? Layer::read : Layer::write, reads, reads}, caller, AccessRecorder::key_of(caller, context.key),
      context.guard, 0);
}

// CUDA takes a volatile access for an atomic one, but a load and a store of one variable make no atomic update.
void RunningKernel::volatile_access(ByteRange range, Access access, const void* caller) {
  if (access == Access::read) {
    history().volatile_read = range.begin;
    atomic(range, gpu::atomic_load, caller);
  } else if (range.begin == past.volatile_read && !past.fence) {
    this->access(range, access, caller);
  } else {
    atomic(range, gpu::atomic_store, caller);
  }
}

void RunningKernel::set_guard(Guard guard, Address lock) {
  CallContext& context = thread_state.context;
  context.key ^= (context.guard ^ guard) * 0xD6E8FEB86659FD93U;
  context.guard = guard;
  context.lock = lock;
  recorder.order.split();
}

// An array of locks gets a few guards, since each guard multiplies the sites.
void RunningKernel::take_tried_lock() {
  constexpr Address told_apart_bytes = 64;
  const Address lock = std::exchange(thread_state.context.tried_lock, 0);
  const KnownMemory* const locks = lock != 0 ? memory.at(lock) : nullptr;
  if (locks == nullptr) return;
  const Address first = locks->data.empty() ? locks->area.begin : locks->data.begin;
  set_guard(first + ((lock - first) % told_apart_bytes), lock);
}

void RunningKernel::fence() {
  history().fence = recorder.order.here;
  past.released = 0;
  past.known = past.seen;
  recorder.order.split();
  take_tried_lock();
}

void RunningKernel::atomic(ByteRange range, AtomicOperation operation, const void* caller) {
  const auto is = [=](AtomicOperation trait) { return (operation & trait) != 0; };
  if (is(gpu::atomic_gives_value)) look_for_spin(range.begin, SpinWatch::atomic_weight);
  if (is(gpu::atomic_releases)) fence();
  CallContext& context = thread_state.context;
  const bool reads = is(gpu::atomic_gives_value | gpu::atomic_uses_value);
  if (is(gpu::atomic_gives_value)) past.seen = atomics.join(past.seen, atomics.read(range.begin));
  // The hook may also stand for a plain access, and its return address less 1 is no other's.
  add({range, is(gpu::atomic_writes) ? Layer::atomic_write : Layer::atomic_read, reads, is(gpu::atomic_uses_value)},
      caller, AccessRecorder::key_of(caller, context.key) - 1, atomic_guard, operation);
  if (is(gpu::atomic_gives_value)) {
    past.polled = range.begin;
    if (past.seen != 0) recorder.order.make_irregular();
  }
  if (is(gpu::atomic_writes)) {
    const bool has_news = past.fence && (!reads || std::exchange(past.released, range.begin) != range.begin);
    atomics.write(range.begin, reads, past.seen, has_news ? &*past.fence : nullptr);
    if (is(gpu::atomic_gives_value) && past.seen != 0) past.seen = atomics.read(range.begin);
    const bool unlocks = range.begin == context.lock;
    if (unlocks) set_guard(no_guard, 0);
    context.tried_lock = is(gpu::atomic_can_lock) && !unlocks ? range.begin : 0;
  }
  if (is(gpu::atomic_acquires)) {
    past.known = past.seen;
    take_tried_lock();
  }
}

void RunningKernel::settle_writes() {
  races.judge_last_write();
  if (!past.unwritten.is_waiting()) return;
  UnwrittenReads::Outcome outcome;
  past.unwritten.look_at_write(true, outcome);
  follow(std::move(outcome));
}

void RunningKernel::end_thread() {
  races.report_guesses(past.guesses);
  if (past.unwritten.is_waiting()) {
    UnwrittenReads::Outcome outcome;
    past.unwritten.finish(outcome);
    follow(std::move(outcome));
  }
  CallContext& context = thread_state.context;
  if (context.guard != no_guard) set_guard(no_guard, 0);
  context.tried_lock = 0;
  past = {};
  if (!recorder.order.is_irregular()) recorder.reads_left = SpinWatch::reads_for_first_sample;
  thread_state.has_history = false;
  choose_ways();
}

}  // namespace kbudget::detail::sanitizer
