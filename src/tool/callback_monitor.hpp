#pragma once

#include <atomic>
#include <cstdint>
#include <cstring>
#include <optional>
#include <string>
#include <vector>

#include "tool/interface.hpp"

namespace kbudget::detail {

/// Finds out whether Kokkos still calls this tool. Kokkos gives no notice when a program replaces a callback.
class CallbackMonitor {
 public:
  /// Sees each call from Kokkos.
  template <Callback Called>
  [[gnu::always_inline]] static void watch() {
    if constexpr (Called == Callback::begin_deep_copy) ++open_copies_;
    if constexpr (Called == Callback::end_deep_copy) {
      if (--open_copies_ < 0) lost_copy_ = true;
    }
  }

  /// Sees each call that does not repeat an earlier one. False for the monitor's own fence, which nobody else should
  /// see.
  template <Callback Called, class... Arguments>
  static bool admits([[maybe_unused]] const Arguments&... arguments) {
    if constexpr (Called == Callback::begin_fence) return admits_fence(arguments...);
    return Called != Callback::end_fence || !probing_;
  }

  /// Why the counts cannot be trusted, or "". `lost` is what `find_replaced` says.
  static std::string find_fault(std::uint64_t interface_version, const ToolActions& actions,
                                std::optional<std::vector<std::string>> lost);

 private:
  static bool admits_fence(const char* label, std::uint32_t device_id, const std::uint64_t* /*handle*/) {
    if ((device_id & 0xFFFFFFU) != 0 || (open_copies_ > 0 && !probing_)) return true;
    if (open_copies_ == 0 && std::strncmp(label, "Kokkos::deep_copy: ", std::strlen("Kokkos::deep_copy: ")) == 0) {
      lost_copy_ = true;
    }
    if (probing_) probe_arrived_ = true;
    return !probing_;
  }

  [[gnu::tls_model("initial-exec")]] static inline thread_local int open_copies_ = 0;
  static inline std::atomic<bool> lost_copy_{false};
  static inline bool probing_ = false;
  static inline bool probe_arrived_ = false;
};

}  // namespace kbudget::detail
