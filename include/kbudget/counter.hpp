#pragma once

#include <memory>
#include <utility>

#include "kbudget/counts.hpp"
#include "kbudget/timing.hpp"

namespace kbudget {

namespace detail {
class Session;
}

/// Counts what Kokkos does on all threads between `start()` and `stop()`. Counters nest and overlap freely.
///
/// Kokkos does not lock its callbacks, so no other thread may be inside Kokkos when the first counter starts, the
/// first timing counter starts, or the last counter stops. All else is safe from any thread at any time.
class Counter {
 public:
  Counter();
  explicit Counter(Timing timing);
  /// A moved-from counter can only be destroyed or assigned to.
  Counter(Counter&& other) noexcept;
  Counter& operator=(Counter&& other) noexcept;
  Counter(const Counter&) = delete;
  Counter& operator=(const Counter&) = delete;
  /// Stops counting.
  ~Counter();

  /// Starts or resumes; does nothing if running. Throws `Error` once Kokkos is finalized.
  void start();
  /// Does nothing if stopped.
  void stop();
  /// Zeroes the counts, and leaves the counter running or stopped.
  void reset();
  /// The counts so far. No budget holds for those of a counter that was never started.
  [[nodiscard]] Counts counts() const;

 private:
  std::unique_ptr<detail::Session> session_;
};

/// Counts one call of `work`. If it throws, counting ends and the exception goes on.
template <class Work>
[[nodiscard]] Counts measure(Work&& work, Timing timing = Timing::off) {
  Counter counter(timing);
  counter.start();
  std::forward<Work>(work)();
  counter.stop();
  return counter.counts();
}

}  // namespace kbudget
