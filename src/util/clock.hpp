#pragma once

#include <chrono>
#include <cstdint>

namespace kbudget::detail {

template <class Clock>
std::int64_t now_ns() {
  return std::chrono::duration_cast<std::chrono::nanoseconds>(Clock::now().time_since_epoch()).count();
}

/// For durations.
inline std::int64_t clock_ns() { return now_ns<std::chrono::steady_clock>(); }
/// For moments that other processes must place.
inline std::int64_t unix_time_ns() { return now_ns<std::chrono::system_clock>(); }

}  // namespace kbudget::detail
