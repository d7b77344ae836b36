#pragma once

#include <ucontext.h>

#include <csetjmp>
#include <cstddef>

#include "sanitizer/shadow/byte_range.hpp"

namespace kbudget::detail::gpu {

/// A thread of control that runs only when another on the same CPU thread switches to it.
class Fiber {
 public:
  /// Stands for whatever calls switch_to() on it.
  Fiber() = default;
  /// Has its own stack, on which the first switch to it calls `start`. That must never return.
  Fiber(void (*start)(), std::size_t number);
  Fiber(const Fiber&) = delete;
  Fiber& operator=(const Fiber&) = delete;
  ~Fiber();

  /// Called on the running fiber. Returns when one switches back to it.
  void switch_to(Fiber& next);

  /// Empty for one that has no stack of its own.
  [[nodiscard]] ByteRange stack() const;

 private:
  void* stack_ = nullptr;
  bool has_jump_point_ = false;
  sigjmp_buf jump_point_{};
  ucontext_t context_{};
};

}  // namespace kbudget::detail::gpu
