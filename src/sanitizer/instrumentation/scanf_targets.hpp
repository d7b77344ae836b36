#pragma once

#include <cstddef>

namespace kbudget::detail {

/// Goes through the conversions of a `scanf` format that take an argument.
class ScanfTargets {
 public:
  explicit ScanfTargets(const char* format) : rest_(format) {}

  /// False at the end, and at a conversion that numbers its argument.
  bool advance();
  /// Whether the result of `scanf` counts this one.
  [[nodiscard]] bool is_counted() const { return is_counted_; }
  /// How much it has stored at its argument.
  [[nodiscard]] std::size_t bytes_at(const void* target) const;

 private:
  const char* rest_;
  std::size_t bytes_ = 0;  ///< 0 for a string.
  bool is_counted_ = true;
};

}  // namespace kbudget::detail
