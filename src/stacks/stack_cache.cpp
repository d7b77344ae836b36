#include "stacks/stack_cache.hpp"

#include <unwind.h>

#include <utility>

#include "util/hash.hpp"

namespace kbudget::detail {
namespace {

constexpr std::size_t frames_that_start_a_thread = 2;

struct Unwinding {
  const std::uintptr_t* start;
  const std::uintptr_t* below = nullptr;  ///< Where the frame before began.
  std::vector<std::uint64_t> addresses{};
  std::vector<StackCache::Word> words{};  ///< Of those addresses, until one is lost.
  bool has_lost_a_word = false;
};

// Whether the word at `place` is this return address.
[[gnu::no_sanitize_address]] bool stores(const std::uintptr_t* place, std::uintptr_t address) {
#ifdef __aarch64__
  // XPACLRI strips a signature from x30. Spelled as a hint it assembles everywhere, and older processors ignore it.
  std::uintptr_t stripped = 0;
  asm("mov x30, %1\n\thint 7\n\tmov %0, x30" : "=r"(stripped) : "r"(*place) : "x30");
  return stripped == address;
#else
  return *place == address;
#endif
}

// Where the next return address is stored, or null. `frame` is the top of the called function's frame.
const std::uintptr_t* place_of(std::uintptr_t address, const std::uintptr_t* frame,
                               [[maybe_unused]] const Unwinding& unwinding) {
#ifdef __powerpc64__
  // Both ELF ABIs save the link register in the third word of the caller's frame.
  return stores(frame + 2, address) ? frame + 2 : nullptr;
#else
#ifdef __aarch64__
  // No earlier word tells which function the first frame belongs to, so only its frame record can be trusted.
  if (unwinding.addresses.empty()) return stores(unwinding.start + 1, address) ? unwinding.start + 1 : nullptr;
#endif
  // On x86 it is the first word looked at.
  while (frame-- > unwinding.below) {
    if (stores(frame, address)) return frame;
  }
  return nullptr;
#endif
}

// Whether a frame with this top is that of `own_frame()` or of a caller.
bool reaches(const std::uintptr_t* frame, const std::uintptr_t* start) {
#ifdef __aarch64__
  return frame > start;  // The record may be the lowest part of its frame, and so at the top of the next.
#else
  return frame >= start;
#endif
}

[[gnu::no_sanitize_address]] _Unwind_Reason_Code add_word(_Unwind_Context* context, void* state) {
  auto& unwinding = *static_cast<Unwinding*>(state);
  auto& [start, below, addresses, words, has_lost_a_word] = unwinding;
  const auto* frame = reinterpret_cast<const std::uintptr_t*>(_Unwind_GetCFA(context));  // NOLINT(*-no-int-to-ptr)
  int was_interrupted = 0;
  const std::uintptr_t address = _Unwind_GetIPInfo(context, &was_interrupted);
  if (address != 0 && below != nullptr && (!addresses.empty() || reaches(frame, start))) {
    // A signal handler may have a stack of its own, so the memory between two frames need not be mapped.
    const std::uintptr_t* place =
        has_lost_a_word || was_interrupted != 0 ? nullptr : place_of(address, frame, unwinding);
    has_lost_a_word = place == nullptr;
    if (place != nullptr) words.push_back({place, *place});
    addresses.push_back(address);
  }
  below = frame;
  return addresses.size() < most_frames ? _URC_NO_REASON : _URC_END_OF_STACK;
}

// The words that prove the stack, or none if they cannot. The frames that start a thread never change, and need none:
// two, and in glibc a third that calls `main`.
std::vector<StackCache::Word> proof_of(Unwinding& unwinding) {
  std::size_t needed = unwinding.addresses.size();
  if (needed <= frames_that_start_a_thread) return {};
  if (needed < most_frames) {
    needed -= frames_that_start_a_thread;
    if (needed > 1 && is_in_c_library(unwinding.addresses[needed - 1])) --needed;
  }
  if (unwinding.words.size() < needed) return {};
  unwinding.words.resize(needed);
  unwinding.words.push_back(StackCache::last_word);
  return std::move(unwinding.words);
}

std::uint64_t first_hash(const void* frame) { return reinterpret_cast<std::uintptr_t>(frame); }

std::uint64_t hash_with_places(const void* frame, const std::vector<StackCache::Word>& words) {
  std::uint64_t hash = first_hash(frame);
  for (const auto& [place, value] : words)
    hash = mix_hash(mix_hash(hash, reinterpret_cast<std::uintptr_t>(place)), value);
  return hash;
}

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
  Unwinding unwinding{static_cast<const std::uintptr_t*>(frame)};
  _Unwind_Backtrace(add_word, &unwinding);
  std::vector<Word> words = proof_of(unwinding);
  const std::uint64_t words_hash = hash_with_places(frame, words);
  if (const auto same = by_words_.find(words_hash); same != by_words_.end()) {
    add_steps_to(*same->second);  // Those of another entry have replaced some.
    return same->second;
  }
  const auto stack = std::make_shared<const CallStack>(std::move(unwinding.addresses));
  const auto known = by_stack_.find(stack->key);
  const Entry* const first = known == by_stack_.end() ? nullptr : known->second;
  if (first == nullptr && by_stack_.size() == max_unwinds) return nullptr;
  if (first != nullptr && (words.empty() || entries_.size() - by_stack_.size() == max_further_entries)) return first;
  Entry& entry = entries_.emplace_back();
  entry.stack = first != nullptr ? first->stack : stack;
  by_stack_.try_emplace(stack->key, &entry);
  if (words.empty()) return &entry;
  entry.frame = frame;
  entry.words = std::move(words);
  by_words_[words_hash] = &entry;
  add_steps_to(entry);
  return &entry;
}

void StackCache::add_steps_to(const Entry& entry) {
  std::uint64_t hash = first_hash(entry.frame);
  for (const Word* word = entry.words.data(); word != &entry.words.back(); ++word) {
    steps_[hash] = {word->place, nullptr};
    hash = mix_hash(hash, word->value);
  }
  steps_[hash] = {nullptr, &entry};
}

}  // namespace kbudget::detail
