#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <unordered_map>
#include <vector>

#include "model/table.hpp"
#include "query/query.hpp"

namespace kbudget::detail {

enum class Truth : std::uint8_t { no, maybe, yes };

/// Says which rows of one table a query selects, and remembers what several queries share.
class Matcher {
 public:
  /// Answers for a filter in place of the row, or leaves it to the row.
  using Assumption = std::function<std::optional<Truth>(const Filter&)>;

  explicit Matcher(const Table& table) : table_(table) {}

  [[nodiscard]] const Table& table() const { return table_; }

  /// Ignores `.bytes()`, `.per()` and `.skip()`.
  bool selects(const Query& query, RowIndex row);
  /// The same for the filters alone, under an assumption.
  Truth might_pass(const Query& query, RowIndex row, const Assumption& assume);
  /// The selected rows whose measure is not 0.
  std::vector<Cell> cells(const Query& query);
  /// The selected ones among `cells`, one for each row.
  std::vector<Cell> cells(const Query& query, const std::vector<Cell>& among);

  bool passes(const Filter& filter, RowIndex row);
  /// Whether the row's label, or its source's, is like this text of a filter that masks labels.
  bool is_like(RowIndex row, const std::string& text, bool source = false);
  bool has_region(const std::string& name);
  /// The regions at the end of this path of stable labels.
  std::vector<RowIndex> regions_at(const std::vector<std::string>& path);

 private:
  /// The rows that may have this stable label and be directly in this region. Either may be left open.
  const std::vector<RowIndex>& rows_with(const std::string* label, std::optional<RowIndex> region);
  void build_index();
  bool is_path(RowIndex region, const std::vector<std::string>& path);
  bool is_below(const std::string& name, RowIndex row);
  const std::string& stable(RowIndex row, bool source);

  const Table& table_;
  std::unordered_map<std::string, std::vector<bool>> below_;
  std::vector<std::optional<std::string>> stable_labels_;
  std::int64_t searches_ = 0;
  std::vector<RowIndex> all_rows_;
  std::unordered_map<std::uint64_t, std::vector<RowIndex>> index_;
};

}  // namespace kbudget::detail
