#pragma once

#include <cstddef>

#include "sanitizer/shadow/byte_range.hpp"

namespace kbudget::detail::gpu::driver {

/// The memory for one level of a team's scratch, which the next team gets as well.
class Scratch {
 public:
  Scratch() = default;
  Scratch(const Scratch&) = delete;
  Scratch& operator=(const Scratch&) = delete;
  ~Scratch();

  /// Throws `std::bad_alloc`.
  ByteRange reserve(std::size_t bytes);

 private:
  void* memory_ = nullptr;
  std::size_t bytes_ = 0;
};

}  // namespace kbudget::detail::gpu::driver
