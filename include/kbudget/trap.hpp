#pragma once

#include <memory>

#include "kbudget/selector.hpp"

namespace kbudget {

namespace detail {
class Session;
}

/// While it lives, the first event that `selector` matches prints its stack to standard error and raises `SIGTRAP`:
/// a debugger stops there, and without one the program ends.
class Trap {
 public:
  /// Throws `Error` for a selector that is not about single events: `.per()`, `peak_bytes()` or `mpi::sum()`.
  explicit Trap(const Selector& selector);
  Trap(const Trap&) = delete;
  Trap& operator=(const Trap&) = delete;
  ~Trap();

 private:
  std::unique_ptr<detail::Session> session_;
};

}  // namespace kbudget
