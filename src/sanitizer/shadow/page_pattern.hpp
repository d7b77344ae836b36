#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <vector>

#include "sanitizer/shadow/byte_range.hpp"

namespace kbudget::detail {

/// What shadow memory holds for a byte. 0 stands for nothing.
using ShadowValue = std::uint32_t;

/// Neighbouring bytes with one value.
struct ByteRun {
  ByteRange range;
  ShadowValue value = 0;
};

/// A value for each byte of a page, which repeats in every page. It never changes, so that many pages can share it.
class PagePattern {
 public:
  /// Each of `values` stands for `1 << shift` bytes.
  PagePattern(const std::vector<ShadowValue>& values, unsigned shift);
  /// With `of` the two values of each byte.
  PagePattern(const PagePattern& a, const PagePattern& b,
              const std::function<ShadowValue(ShadowValue, ShadowValue)>& of);
  /// With one value for all bytes.
  explicit PagePattern(ShadowValue value) : PagePattern({value}, __builtin_ctzll(page_bytes)) {}

  /// Each value that it has, and 0.
  [[nodiscard]] const std::vector<ShadowValue>& palette() const { return palette_; }
  /// The runs of the first page that are not 0, if they are so few that a list of them is smaller.
  [[nodiscard]] const std::optional<std::vector<ByteRun>>& few_runs() const { return few_runs_; }

  /// The run that begins at `address`, and ends with its page at the latest.
  [[nodiscard]] ByteRun run_from(Address address) const;
  /// `range` without the bytes of value 0 at its two ends.
  [[nodiscard]] ByteRange trim(ByteRange range) const;

  /// With each value but 0 replaced. `translate` must not give 0.
  [[nodiscard]] PagePattern translated(const std::function<ShadowValue(ShadowValue)>& translate) const;
  /// With the value of each address at that address plus `offset`.
  [[nodiscard]] PagePattern moved(Address offset) const;

 private:
  /// Adds it to the palette if need be.
  std::uint16_t index_of(ShadowValue value);
  void set_indices(std::vector<std::uint16_t> indices);
  [[nodiscard]] std::uint16_t index_at(Address address) const { return (*indices_)[address % page_bytes >> shift_]; }

  unsigned shift_;
  std::vector<ShadowValue> palette_{0};
  std::shared_ptr<const std::vector<std::uint16_t>> indices_;  ///< Into the palette.
  std::optional<std::vector<ByteRun>> few_runs_;
};

}  // namespace kbudget::detail
