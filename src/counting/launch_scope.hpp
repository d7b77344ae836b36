#pragma once

#include <atomic>
#include <cstdint>

namespace kbudget::detail {

/// Knows whether an event arrives between the begin and the end of a kernel. It is apart from the observers, so that
/// the end of a kernel costs no lock.
class LaunchScope {
 public:
  static void enter(std::uint32_t device_id) {
    constexpr std::uint32_t openmp = 1;
    inside_ = true;
    if (device_id >> 24U == openmp) inside_openmp_.store(true, std::memory_order_relaxed);
  }

  /// Also for when a kernel must have thrown, since its end never came.
  static void leave() {
    inside_ = false;
    if (is_any_thread_inside_openmp()) inside_openmp_.store(false, std::memory_order_relaxed);
  }

  static bool is_inside() { return inside_; }
  static bool is_any_thread_inside_openmp() { return inside_openmp_.load(std::memory_order_relaxed); }

 private:
  [[gnu::tls_model("initial-exec")]] static inline thread_local bool inside_ = false;
  [[gnu::visibility("hidden")]] static inline std::atomic<bool> inside_openmp_{false};
};

}  // namespace kbudget::detail
