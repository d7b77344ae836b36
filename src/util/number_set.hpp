#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace kbudget::detail {

/// Ranks or visit numbers, kept as sorted ranges.
class NumberSet {
 public:
  /// First and last, inclusive.
  using Range = std::pair<std::int64_t, std::int64_t>;

  NumberSet() = default;
  NumberSet(std::int64_t first, std::int64_t last) { add(first, last); }

  void add(std::int64_t number) { add(number, number); }
  /// Does nothing if `last < first`.
  void add(std::int64_t first, std::int64_t last);
  void add(const NumberSet& other);

  [[nodiscard]] NumberSet without(const NumberSet& other) const;
  [[nodiscard]] NumberSet shared_with(const NumberSet& other) const { return without(without(other)); }
  [[nodiscard]] bool contains(std::int64_t number) const;
  [[nodiscard]] bool empty() const { return ranges_.empty(); }
  [[nodiscard]] std::int64_t size() const;
  [[nodiscard]] std::int64_t front() const { return ranges_.front().first; }
  [[nodiscard]] const std::vector<Range>& ranges() const { return ranges_; }

  /// "0-1,3", whole.
  [[nodiscard]] std::string list() const;
  /// "rank 2" or "ranks 0-1, 3", cut after a few ranges.
  [[nodiscard]] std::string describe(std::string_view noun) const;

  bool operator==(const NumberSet& other) const { return ranges_ == other.ranges_; }
  bool operator<(const NumberSet& other) const { return ranges_ < other.ranges_; }

 private:
  std::vector<Range> ranges_;
};

}  // namespace kbudget::detail
