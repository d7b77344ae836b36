#include "stacks/stack_cache.hpp"

#include <unwind.h>

#include <algorithm>
#include <utility>

#include "util/hash.hpp"

namespace kbudget::detail {
namespace {

constexpr std::size_t frames_that_start_a_thread = 2;

struct Unwinding {
  const std::uintptr_t* start;
  const std::uintptr_t* below = nullptr;  ///< Where the frame before began.
  std::vector<StackCache::Word> words{};
};

// On x86 it is the first word looked at. Elsewhere it is somewhere in the called function's frame.
[[gnu::no_sanitize_address]] const std::uintptr_t* find_word(std::uintptr_t value, const std::uintptr_t* low,
                                                             const std::uintptr_t* high) {
  while (high-- > low) {
    if (*high == value) return high;
  }
  return nullptr;
}

_Unwind_Reason_Code add_word(_Unwind_Context* context, void* state) {
  auto& [start, below, words] = *static_cast<Unwinding*>(state);
  const auto* frame = reinterpret_cast<const std::uintptr_t*>(_Unwind_GetCFA(context));  // NOLINT(*-no-int-to-ptr)
  const std::uintptr_t address = _Unwind_GetIP(context);
  if (address != 0 && below != nullptr && frame >= start) words.push_back({find_word(address, below, frame), address});
  below = frame;
  return words.size() < most_frames ? _URC_NO_REASON : _URC_END_OF_STACK;
}

// The frames that start a thread never change: two, and in glibc a third that calls `main`.
void drop_start_of_thread(std::vector<StackCache::Word>& words) {
  words.resize(words.size() - frames_that_start_a_thread);
  if (words.size() > 1 && is_in_c_library(words.back().value)) words.pop_back();
}

std::uint64_t first_hash(const void* frame) { return reinterpret_cast<std::uintptr_t>(frame); }

}  // namespace

const StackCache::Entry* StackCache::find(const void* frame) {
  for (std::uint64_t hash = first_hash(frame);;) {
    const auto step = steps_.find(hash);
    if (step == steps_.end()) break;
    if (const Entry* entry = step->second.entry) return entry->is_current(frame) ? entry : unwind(frame);
    hash = mix_hash(hash, *step->second.next_place);
  }
  return unwind(frame);
}

const StackCache::Entry* StackCache::unwind(const void* frame) {
  if (entries_.size() == max_unwinds) return nullptr;
  Unwinding unwinding{static_cast<const std::uintptr_t*>(frame)};
  _Unwind_Backtrace(add_word, &unwinding);
  std::vector<Word>& words = unwinding.words;
  std::vector<std::uint64_t> addresses(words.size());
  std::transform(words.begin(), words.end(), addresses.begin(), [](const Word& word) { return word.value; });
  Entry& entry = entries_.emplace_back();
  entry.stack = std::make_shared<const CallStack>(std::move(addresses));
  // Without all its words, as under a signal handler, an entry is never current.
  const auto is_lost = [](const Word& word) { return word.place == nullptr; };
  if (words.size() <= frames_that_start_a_thread || std::any_of(words.begin(), words.end(), is_lost)) return &entry;
  if (words.size() < most_frames) drop_start_of_thread(words);
  entry.frame = frame;
  entry.words = std::move(words);
  std::uint64_t hash = first_hash(frame);
  for (const Word& word : entry.words) {
    steps_[hash] = {word.place, nullptr};
    hash = mix_hash(hash, word.value);
  }
  steps_[hash] = {nullptr, &entry};
  entry.words.push_back(last_word);
  return &entry;
}

}  // namespace kbudget::detail
