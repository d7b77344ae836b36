#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <tuple>
#include <vector>

#include "core/matcher.hpp"

namespace kbudget::detail {

/// The least and the most that a selector counted. They differ only between visits.
struct Extent {
  std::int64_t low = 0;
  std::int64_t high = 0;

  /// "3" or "1 to 3".
  [[nodiscard]] std::string text() const;
  bool operator<(const Extent& other) const { return std::tie(low, high) < std::tie(other.low, other.high); }
};

/// What one query finds in one table.
struct Reading {
  /// Missing if there is a problem, or no visit to apply `.per()` to.
  std::optional<Extent> extent;
  std::uint64_t unseen = 0;  ///< See `unseen_names`.
  /// Why the table cannot answer.
  std::string problem;
};

/// One bit for each of `Query::all_filters` that names a region, mark or memory space unknown to this table.
std::uint64_t unseen_names(const Query& query, Matcher& matcher);

Reading take_reading(const Query& query, Matcher& matcher);

/// Says what the first of the `unseen` filters names, with a suggestion from `table`.
std::string describe_unseen(const Query& query, std::uint64_t unseen, const Table& table);

/// The groups of visits that a query with `.per()` applies to.
std::vector<const VisitGroup*> visit_groups(const Query& query, const Table& table);
/// The visits that `.skip()` leaves out.
std::int64_t skipped_visits(const Query& query);

std::int64_t sum_of(const std::vector<Cell>& cells);

}  // namespace kbudget::detail
