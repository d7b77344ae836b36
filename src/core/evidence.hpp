#pragma once

#include <cstddef>
#include <cstdint>
#include <set>
#include <string>
#include <vector>

#include "core/matcher.hpp"
#include "core/rule.hpp"

namespace kbudget::detail {

/// Shows the rows of one rank that lie behind its missed rules.
class Evidence {
 public:
  /// `rules` are all those of the check.
  Evidence(const Table& table, std::int64_t rank, const std::vector<Rule>& rules, std::size_t most_rows);

  /// Indented lines, largest first.
  std::string explain(const Rule& rule);
  /// How to get the source lines that are missing.
  [[nodiscard]] const std::set<std::string>& hints() const { return hints_; }

 private:
  std::string explain_visits(const Rule& rule);
  std::string explain_total(const Rule& rule, const std::vector<Cell>& cells);
  std::vector<Cell> unrecorded(const std::vector<Cell>& cells);
  std::string list_new(const Query& query, const std::vector<Cell>& cells);
  std::string list(const Query& query, const std::vector<Cell>& cells, bool as_changes, const std::string& tag = "");

  Matcher matcher_;
  std::vector<const Rule*> row_rules_;  ///< Those that a budget file recorded for single rows of this rank.
  std::set<RowIndex> listed_as_new_;
  std::size_t most_rows_;
  std::set<std::string> hints_;
};

}  // namespace kbudget::detail
