#pragma once

#include <atomic>
#include <cstdint>
#include <cstring>
#include <string>
#include <vector>

#include "tool/interface.hpp"

namespace kbudget::detail {

/// Finds out whether Kokkos still calls this tool. Kokkos gives no notice when a program replaces a callback.
class TheftAlarm {
 public:
  static void on_begin_copy() { ++open_copies_; }
  static void on_end_copy() {
    if (--open_copies_ < 0) lost_copy_ = true;
  }

  /// Returns whether the fence is the alarm's own, which nobody else should see.
  static bool on_fence(const char* label, std::uint32_t device_id) {
    if ((device_id & 0xFFFFFFU) != 0) return false;
    if (open_copies_ == 0 && std::strncmp(label, "Kokkos::deep_copy: ", std::strlen("Kokkos::deep_copy: ")) == 0) {
      lost_copy_ = true;
    }
    if (probing_) probe_arrived_ = true;
    return probing_;
  }
  static bool is_probing() { return probing_; }

  /// Why the counts cannot be trusted, or "". `callbacks` are those that must still be in Kokkos' slots.
  static std::string verdict(std::uint64_t interface_version, const ToolActions& actions,
                             const std::vector<void*>& callbacks);

 private:
  [[gnu::tls_model("initial-exec")]] static inline thread_local int open_copies_ = 0;
  static inline std::atomic<bool> lost_copy_{false};
  static inline bool probing_ = false;
  static inline bool probe_arrived_ = false;
};

}  // namespace kbudget::detail
