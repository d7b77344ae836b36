#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace kbudget::detail {

/// Lays printable text out in columns.
class Columns {
 public:
  /// `alignment` has an 'l' or 'r' for each column.
  explicit Columns(std::string_view alignment) : alignment_(alignment) {}

  void add(std::vector<std::string> cells);
  /// A line of its own that does not affect the columns.
  void add_note(std::string text);

  /// Empty columns vanish. If the lines would be wider than `limit`, the widest left-aligned cells are shortened.
  [[nodiscard]] std::string text(std::size_t indent, std::size_t limit) const;

 private:
  struct Line {
    std::vector<std::string> cells;
    std::string note;
  };

  [[nodiscard]] std::vector<std::size_t> widths(std::size_t limit) const;

  std::string alignment_;
  std::vector<Line> lines_;
};

}  // namespace kbudget::detail
