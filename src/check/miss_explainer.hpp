#pragma once

#include <cstddef>
#include <cstdint>
#include <set>
#include <string>
#include <vector>

#include "check/explanation.hpp"
#include "check/rule.hpp"
#include "query/matcher.hpp"

namespace kbudget::detail {

/// Finds the rows of one rank that lie behind its missed rules.
class MissExplainer {
 public:
  /// `rules` are all those of the check.
  MissExplainer(const Table& table, std::int64_t rank, const std::vector<Rule>& rules, std::size_t most_rows);

  Explanation explain(const Rule& rule);
  /// How to get the source lines that are missing.
  [[nodiscard]] const std::set<std::string>& hints() const { return hints_; }

 private:
  Explanation explain_visits(const Rule& rule);
  Explanation explain_total(const Rule& rule, const std::vector<Cell>& cells);
  std::vector<Cell> unrecorded(const std::vector<Cell>& cells);
  RowList list_new(const Query& query, const std::vector<Cell>& cells);
  RowList list(const Query& query, const std::vector<Cell>& cells, bool as_changes);

  Matcher matcher_;
  // These are about the rules that a budget file recorded for single rows of this rank.
  bool has_row_rules_ = false;
  bool misses_row_rule_ = false;
  std::vector<bool> has_row_rule_;  ///< For each row.
  std::set<RowIndex> listed_as_new_;
  std::size_t most_rows_;
  std::set<std::string> hints_;
};

}  // namespace kbudget::detail
