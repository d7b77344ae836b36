#pragma once

#include <cstddef>
#include <cstdint>
#include <deque>
#include <memory>
#include <unordered_map>
#include <vector>

#include "stacks/call_stack.hpp"

namespace kbudget::detail {

/// Tells the stack of the calling thread without unwinding it each time.
///
/// An unwind also finds where each return address is stored. A function that was called from the same place has the
/// same frame, and so the next return address in the same spot. Comparing those words therefore proves the whole stack.
class StackCache {
 public:
  /// Past this many distinct stacks, new ones go unknown. Those that were seen before stay known.
  static constexpr std::size_t max_unwinds = 100'000;

  struct Word {
    const std::uintptr_t* place;
    std::uintptr_t value;  ///< As it is stored, so with its signature under pointer authentication.
  };

  /// Ends each list of words. It never matches, which spares their loop a test for its end.
  static constexpr std::uintptr_t zero = 0;
  static constexpr Word last_word{&zero, 1};

  /// Whether a list of words is on the stack. The frame below them must be known to be current.
  [[gnu::always_inline]] static bool are_current(const Word* word) {
    constexpr std::size_t unrolled = 12;
    for (;; word += unrolled) {
#pragma GCC unroll 12
      for (std::size_t i = 0; i < unrolled; ++i) {
        if (const std::uintptr_t value = word[i].value; *word[i].place != value) return value == last_word.value;
      }
    }
  }

  struct Entry {
    const void* frame = nullptr;  ///< Null if it is never current.
    std::vector<Word> words;      ///< Innermost first.
    std::shared_ptr<const CallStack> stack;

    [[nodiscard]] bool is_current(const void* current_frame) const {
      return current_frame == frame && are_current(words.data());
    }
  };

  /// Stands for the calling function's frame. It needs no frame pointer, and is on the real stack under
  /// AddressSanitizer too. Where a call leaves the return address in a register, this makes the function store it.
  [[gnu::always_inline]] static const void* own_frame() {
#ifdef __aarch64__
    // The frame record: unlike the top of the frame, it is next to the return address in every function.
    const void* const record = __builtin_frame_address(0);
    asm volatile("" : : "r"(record) : "memory");
    return record;
#else
#ifdef __powerpc64__
    asm volatile("" : : : "lr", "memory");
#endif
    return __builtin_dwarf_cfa();
#endif
  }

  /// Put it after a last call that takes `own_frame()`. On AArch64 a tail call would give up the frame record, and each
  /// event would then be unwound.
  [[gnu::always_inline]] static void keep_own_frame() {
#ifdef __aarch64__
    asm volatile("");
#endif
  }

  /// The stack above `frame`, which is that of a function that has not returned yet. Null if it is unknown.
  /// The entry lasts as long as the cache. It need not be current, and then the next call unwinds again.
  const Entry* find(const void* frame);

 private:
  // What to do after some words that matched: read another, or take an entry.
  struct Step {
    const std::uintptr_t* next_place = nullptr;
    const Entry* entry = nullptr;
  };

  /// After `alloca`, the same stack has its words in other places. Past this many further entries for known stacks,
  /// such a stack is unwound each time.
  static constexpr std::size_t max_further_entries = 10'000;

  const Entry* unwind(const void* frame);
  void add_steps_to(const Entry& entry);

  std::deque<Entry> entries_;
  std::unordered_map<std::uint64_t, const Entry*> by_stack_;  ///< The first entry of each, by its key.
  std::unordered_map<std::uint64_t, const Entry*> by_words_;  ///< Those that have words, by `hash_with_places`.
  std::unordered_map<std::uint64_t, Step> steps_;             ///< By the hash of the frame and those words.
};

}  // namespace kbudget::detail
