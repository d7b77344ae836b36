#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>

#include "sanitizer/shadow/byte_range.hpp"

namespace kbudget::detail::sanitizer {

/// Notices that a thread keeps reading the same few addresses, and so may wait for another. It counts, so that each
/// run switches threads at the same points. A wrong guess only makes the thread take turns with others.
class SpinWatch {
 public:
  enum class Verdict : std::uint8_t { works, begins_to_spin, still_spins };

  /// Each atomic read is a sample, and one of this many plain reads. A sample costs as much as hundreds of those.
  static constexpr std::int32_t reads_for_sample = 65521;
  /// Until a thread has been sampled, in a kernel in which none has waited for another. Most never do.
  static constexpr std::int32_t reads_for_first_sample = 1 << 23;
  static constexpr std::uint32_t atomic_weight = 1;
  static constexpr std::uint32_t plain_weight = 16;

  Verdict sample(Address address, std::uint32_t weight) {
    const auto passes_multiple = [=](std::uint32_t& count, std::uint32_t of) {
      return (count += weight) % of < weight;
    };
    // Such as a search through many locks.
    if (passes_multiple(all_samples_, 65536)) return Verdict::begins_to_spin;
    if (std::count(addresses_.begin(), addresses_.begin() + static_cast<std::ptrdiff_t>(known_), address) == 0) {
      if (known_ == addresses_.size()) known_ = 0;
      addresses_[known_++] = address;
      repeats_ = 0;
    }
    constexpr std::uint32_t patience = 256;
    if (!passes_multiple(repeats_, plain_weight) || repeats_ < patience) return Verdict::works;
    return repeats_ - weight < patience ? Verdict::begins_to_spin : Verdict::still_spins;
  }

 private:
  std::array<Address, 8> addresses_{};
  std::size_t known_ = 0;
  std::uint32_t repeats_ = 0;
  std::uint32_t all_samples_ = 0;
};

}  // namespace kbudget::detail::sanitizer
