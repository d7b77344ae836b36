#pragma once

#include <atomic>
#include <cstdint>

#include "counting/launch_scope.hpp"
#include "counting/thread_log.hpp"

// Nearly all events repeat an earlier one. What counts those is inline, so that a callback does it in its own frame.

namespace kbudget::detail {

/// Whether the thread's only observer is a log, and its fast path `Repeat` has counted the event. If not, `notify`
/// must follow with the same frame.
template <auto Repeat, class... Arguments>
[[gnu::always_inline]] inline bool take_fast_path(const void* frame, Arguments... arguments) noexcept {
  std::atomic<ThreadLog*>& holder = ThreadObservers::my_fast_paths();
  ThreadLog* const log = holder.exchange(nullptr, std::memory_order_acquire);
  if (log == nullptr) return false;
  const bool counted = (log->*Repeat)(frame, arguments...);
  holder.store(log, std::memory_order_release);
  return counted;
}

/// What a copy's tag has as its id.
inline std::uint32_t id_of_copy(const Memory& destination, const Memory& source) {
  return destination.address == source.address ? 1 : 0;
}

[[gnu::always_inline]] bool ThreadLog::repeats(const Node& node, std::uintptr_t key, const char* label) {
  return node.repeat_key == key && StackCache::are_current(node.repeat->stack_words) && node.repeat->label.is_at(label);
}

[[gnu::always_inline]] void ThreadLog::add_to_totals(Node& node, std::int64_t bytes) {
  ++node.totals.count;
  node.totals.bytes += bytes;
  progress_.signature.count += node.signature_weight;
  progress_.signature.bytes += node.signature_weight * static_cast<std::uint64_t>(bytes);
}

[[gnu::always_inline]] void ThreadLog::count_repeat(Node& node, std::int64_t bytes) {
  guess_ = &node.next;
  add_to_totals(node, bytes);
  progress_.recent.touch_again(node);
  if (!order_log_) return;
  if (bytes == 0) {
    order_log_->add_repeat(node);
  } else {
    order_log_->add(node, bytes, node.last_stack);
  }
}

[[gnu::always_inline]] void ThreadLog::launch_copy(Node& node, std::int64_t bytes) {
  last_copy_ = &node;
  last_copy_bytes_ = bytes;
  order_.launch_copy(node, node.runs_on_device);
}

[[gnu::always_inline]] void ThreadLog::note_global_fence(Node& fence) {
  last_global_fence_ = &fence;
  signature_after_global_fence_ = progress_.signature.count;
}

// Whether the last event was a global fence of other backends.
[[gnu::always_inline]] bool ThreadLog::may_continue_global_fence(const Node& fence) const {
  return signature_after_global_fence_ == progress_.signature.count && last_global_fence_ != nullptr &&
         !last_global_fence_->event.backends.overlaps(fence.event.backends);
}

[[gnu::always_inline]] void ThreadLog::enter(Node& region) {
  RegionState& state = *region.region;
  cursor_ = &region;
  state.visit = ++*state.visits_of_name;
  state.series.begin(progress_);
}

[[gnu::always_inline]] RegionState& ThreadLog::leave() {
  RegionState& state = *cursor_->region;
  cursor_ = cursor_->parent;
  guess_ = &state.next_after;
  return state;
}

[[gnu::always_inline]] void ThreadLog::log_entry(const Node& region) {
  Recording* const recording = logs_entries_to_;
  if (recording == nullptr) return;
  const std::size_t place = recording->entries.fetch_add(1, std::memory_order_relaxed);
  if (place < Table::max_entry_order) {
    recording->entry_order[place] = &region;
  } else {
    logs_entries_to_ = nullptr;
  }
}

[[gnu::always_inline]] bool ThreadLog::repeat_copy(const void* frame, const Memory& destination, const Memory& source,
                                                   std::int64_t bytes) {
  Node& node = **guess_;
  if (!repeats(node, Repeat::key(frame, Repeat::copy), destination.label) ||
      node.repeat->id != id_of_copy(destination, source))
    return false;
  const Repeat::CopyTexts& texts = *node.repeat->copy_texts;
  if (!texts.source_label.is_at(source.label) || !texts.space.is_at(destination.space_name) ||
      !texts.source_space.is_at(source.space_name)) {
    return false;
  }
  launch_copy(node, bytes);
  count_repeat(node, bytes);
  return true;
}

[[gnu::always_inline]] bool ThreadLog::repeat_fence(const void* frame, const char* label, std::uint32_t device_id) {
  Node& node = **guess_;
  if (LaunchScope::is_inside() || !repeats(node, Repeat::key(frame, Repeat::fence), label) ||
      node.repeat->id != device_id)
    return false;
  if (node.lane == nullptr) return repeat_global_fence(node);
  if (!order_.fence_instance(*node.lane, *node.plain, node.cause)) return false;
  count_repeat(node);
  return true;
}

[[gnu::always_inline]] bool ThreadLog::repeat_global_fence(Node& node) {
  if (may_continue_global_fence(node)) return false;
  const Node* const earlier = order_.covering_all();
  if (node.role == FenceRole::ordinary) {
    if (node.cause != earlier) return false;
  } else if (node.cause != last_copy_ ||
             (order_log_ && guess_ == &last_copy_->next && order_log_->may_have_fence_before_copy())) {
    return false;
  }
  order_.fence_all(*node.plain, earlier);
  count_repeat(node);
  note_global_fence(node);
  return true;
}

[[gnu::always_inline]] bool ThreadLog::repeat_kernel(const void* frame, const char* label, std::uint32_t device_id) {
  Node& node = **guess_;
  if (!repeats(node, Repeat::key(frame, Repeat::kernel), label) || node.repeat->id != device_id) return false;
  if (node.step != nullptr && !node.step->launch_if_like_last(progress_)) return false;
  order_.launch_kernel(*node.lane, node);
  last_kernel_ = &node;
  count_repeat(node);
  return true;
}

[[gnu::always_inline]] bool ThreadLog::repeat_push(const void* frame, const char* label) {
  Node& node = **guess_;
  if (!repeats(node, Repeat::key(frame, Repeat::region), label)) return false;
  count_repeat(node);
  enter(node);
  log_entry(node);
  return true;
}

[[gnu::always_inline]] bool ThreadLog::repeat_pop(const void* /*frame*/) {
  const RegionState* const state = cursor_->region.get();
  if (state == nullptr || !state->series.would_extend_streak(state->visit, progress_)) return false;
  leave().series.extend_streak();
  return true;
}

}  // namespace kbudget::detail
