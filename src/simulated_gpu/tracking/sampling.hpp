#pragma once

#include <cstdint>

namespace kbudget::detail {

/// Consecutive iterations of a kernel that are all observed, or all run at full speed.
struct Stretch {
  std::uint64_t length = 0;
  bool is_observed = true;
};

/// Which iterations of a launch are observed. An observed access takes many times as long as a plain one.
///
/// A kernel is observed in full at its first launch, and then until it has made `allowance` accesses. From there on
/// a launch has a sample observed: its first and last iterations, and two stretches that move with each launch.
class Sampling {
 public:
  static constexpr std::uint64_t allowance = std::uint64_t{1} << 23U;

  void begin_launch() { ++launches_; }
  void end_launch(std::uint64_t observed_accesses) { accesses_ += observed_accesses; }
  void renew_allowance() { *this = {}; }

  /// The stretch that follows the first `done` of a thread's `size` iterations.
  [[nodiscard]] Stretch next(std::uint64_t done, std::uint64_t size) const;

 private:
  std::uint64_t launches_ = 0;
  std::uint64_t accesses_ = 0;
};

}  // namespace kbudget::detail
