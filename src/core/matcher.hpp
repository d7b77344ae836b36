#pragma once

#include <optional>
#include <string>
#include <unordered_map>
#include <vector>

#include "core/query.hpp"
#include "core/table.hpp"

namespace kbudget::detail {

/// Says which rows of one table a query selects, and remembers what several queries share.
class Matcher {
 public:
  explicit Matcher(const Table& table) : table_(table) {}

  [[nodiscard]] const Table& table() const { return table_; }

  /// Ignores `.bytes()`, `.per()` and `.skip()`.
  bool selects(const Query& query, RowIndex row);
  /// The selected rows whose measure is not 0.
  std::vector<Cell> cells(const Query& query);
  /// The selected ones among `cells`, one for each row.
  std::vector<Cell> cells(const Query& query, const std::vector<Cell>& among);
  /// Whether `region` is the last of this path of stable labels.
  bool is_path(RowIndex region, const std::vector<std::string>& path);

 private:
  /// The rows that may be selected, or null for all.
  const std::vector<RowIndex>* candidates(const Query& query);
  bool passes(const Filter& filter, RowIndex row);
  bool is_below(const std::string& name, RowIndex row);
  const std::string& stable(RowIndex row, bool source);

  const Table& table_;
  std::unordered_map<std::string, std::vector<bool>> below_;
  std::vector<std::optional<std::string>> stable_labels_;
  std::int64_t label_searches_ = 0;
  std::unordered_map<std::string, std::vector<RowIndex>> rows_by_stable_label_;
};

}  // namespace kbudget::detail
