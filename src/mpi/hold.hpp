#pragma once

#include <cstdint>
#include <vector>

#include "counting/sanitizer_interface.hpp"

namespace kbudget::detail {

/// Names buffers that belong to MPI until they are released together. Uses under one hold never race with each other.
/// Needs the simulated GPU.
class Hold {
 public:
  /// One that keeps nothing beyond each `add`, as for a blocking call.
  Hold() = default;
  static Hold create();

  /// `call` uses the buffers from now on.
  void add(const char* call, const std::vector<KbudgetMpiBuffer>& buffers) const;
  /// May be repeated.
  void release() const;

  friend bool operator<(Hold a, Hold b) { return a.id_ < b.id_; }
  explicit operator bool() const { return id_ != 0; }

 private:
  std::uint64_t id_ = 0;
};

}  // namespace kbudget::detail
