#pragma once

#include <cstdint>
#include <iosfwd>
#include <memory>
#include <string>
#include <utility>
#include <vector>

#include "kbudget/selector.hpp"

namespace kbudget {

namespace detail {
class Table;
}

/// What a counter saw. A plain value, cheap to copy.
class Counts {
 public:
  /// Nothing measured: the start of a sum. No budget holds for it.
  Counts();
  explicit Counts(std::shared_ptr<const detail::Table> table) : table_(std::move(table)) {}

  /// The selected count; with `.per()`, the count that all visits share. Throws `Error` if the visits differ, and
  /// wherever a check would refuse to trust the number.
  [[nodiscard]] std::int64_t operator[](const Selector& selector) const;

  /// Regions that were still open when counting ended, outermost first.
  [[nodiscard]] std::vector<std::string> open_regions() const;

  /// Writes the labels of the regions in entry order, one a line. Past 100,000 a last line says that the list is cut.
  void dump_regions(std::ostream& out) const;

  /// Row by row. The right side's visits follow the left side's.
  Counts& operator+=(const Counts& other);
  /// Row by row; rows may become negative. A difference has no visits, so `.per()` refuses it.
  Counts& operator-=(const Counts& other);

  [[nodiscard]] const detail::Table& table() const { return *table_; }

 private:
  std::shared_ptr<const detail::Table> table_;
  bool is_sum_ = false;  ///< Then the table was made mutable.
};

[[nodiscard]] Counts operator+(Counts left, const Counts& right);
[[nodiscard]] Counts operator-(Counts left, const Counts& right);

/// Prints the region tree with its counts.
std::ostream& operator<<(std::ostream& out, const Counts& counts);

}  // namespace kbudget
