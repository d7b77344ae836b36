#pragma once

#include <cstdint>
#include <string>
#include <vector>

namespace kbudget::detail {

/// Backends, by their places in `backend_names`.
class BackendSet {
 public:
  BackendSet() = default;
  explicit BackendSet(std::uint32_t backend) : bits_(1U << backend) {}

  void add(BackendSet other) { bits_ |= other.bits_; }
  [[nodiscard]] bool overlaps(BackendSet other) const { return (bits_ & other.bits_) != 0; }
  [[nodiscard]] std::uint32_t front() const { return static_cast<std::uint32_t>(__builtin_ctz(bits_)); }
  [[nodiscard]] std::vector<std::string> names() const;

  bool operator==(BackendSet other) const { return bits_ == other.bits_; }

 private:
  std::uint32_t bits_ = 0;
};

}  // namespace kbudget::detail
