// What the compiled-in hooks share with the rest of the sanitizer. They run at each access of the program, so this is
// plain data that needs no constructor.
#pragma once

#include <array>
#include <cstdint>

#include "sanitizer/instrumentation/watched_pages.hpp"
#include "sanitizer/shadow/places.hpp"

namespace kbudget::detail::sanitizer {

class AccessRecorder;

/// What each open call has added to a context's key. Deeper calls wrap around, which only blurs the outermost ones.
struct OpenCalls {
  std::uint8_t depth = 0;
  std::array<std::uint64_t, 256> keys{};
};

/// Where one thread of control is: a host thread, or a thread of a kernel.
struct CallContext {
  /// Stands for the open calls and the guard. With it, one instruction of a helper is a site for each caller.
  std::uint64_t key;
  OpenCalls* calls;   ///< Null while nobody asks.
  Address stack_end;  ///< In a kernel, its own variables lie below.
  Guard guard;
  Address lock;        ///< The word that it has taken, if it has a guard.
  Address tried_lock;  ///< The word of its last exchange. A fence makes that a lock.
};

struct ThreadState {
  static constexpr Address all_bytes = ~Address{0};

  /// By access. The hooks look at it first.
  using Recorders = std::array<AccessRecorder*, 2>;

  /// Accesses here mean nothing: a kernel's to its variables, or all that the sanitizer itself makes.
  Address skipped_begin;
  Address skipped_bytes;
  /// Nor do a kernel's reads here: of its functor, and of the variables of its launch.
  Address launch_begin;
  Address launch_bytes;
  AccessRecorder* kernel;  ///< Not null while the thread runs device code.
  Recorders quick;         ///< `kernel`, for the accesses that need not take the long way.
  Recorders recording;     ///< `quick`, unless all is skipped.
  CallContext context;
  Address last_write;
  bool sees_all;     ///< Also the accesses to pages that are not watched.
  bool has_history;  ///< The running iteration has left more behind than its cells.
  const void* last_freed;

  /// Returns the old number.
  [[gnu::always_inline]] Address set_skipped_bytes(Address bytes) {
    const Address before = skipped_bytes;
    skipped_bytes = bytes;
    recording = bytes == all_bytes ? Recorders{} : quick;
    return before;
  }
  [[gnu::always_inline]] [[nodiscard]] bool is_in_launch(Address address) const {
    return address - launch_begin < launch_bytes;
  }
  [[gnu::always_inline]] [[nodiscard]] bool skips(Address address) const {
    return address - skipped_begin < skipped_bytes;
  }
  [[gnu::always_inline]] [[nodiscard]] bool skips_all() const { return skipped_bytes == all_bytes; }
};

// Unlike thread_local with the default model, this takes no call to read.
[[gnu::tls_model("initial-exec")]] extern __thread ThreadState thread_state;
extern WatchedPages pages_watched_for_access;
extern WatchedPages pages_watched_for_free;

/// Hides the thread's accesses. The sanitizer's own code needs that too, since it calls `memcpy`, and the linker may
/// give it the program's instances of standard templates.
class Unobserved {
 public:
  [[gnu::always_inline]] Unobserved() : before_(thread_state.set_skipped_bytes(ThreadState::all_bytes)) {}
  Unobserved(const Unobserved&) = delete;
  Unobserved& operator=(const Unobserved&) = delete;
  [[gnu::always_inline]] ~Unobserved() { thread_state.set_skipped_bytes(before_); }

 private:
  Address before_;
};

/// Tells that the program or library with this code has the hooks compiled in.
void add_observed_module(ByteRange code);
bool is_observed_code(const void* address);
bool has_observed_modules();

}  // namespace kbudget::detail::sanitizer
