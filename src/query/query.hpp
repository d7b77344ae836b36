#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "model/table.hpp"
#include "query/vocabulary.hpp"
#include "util/pattern.hpp"

namespace kbudget::detail {

struct Query;

struct Filter {
  FilterKind kind = FilterKind::named;
  std::vector<std::string> texts{};
  std::optional<std::int64_t> number{};
  std::shared_ptr<const Query> excluded{};
  std::shared_ptr<const Pattern> pattern{};  ///< This and the rest are worked out by `Query::with`.
  std::uint32_t backend = 0;
  std::string stable_text{};  ///< Of the first text.

  [[nodiscard]] const FilterTraits& traits() const { return filter_kinds[kind]; }
};

/// The data behind a `Selector`.
struct Query {
  /// Counting those inside `.except()`.
  static constexpr std::size_t max_filters = 60;

  SelectorKind subject = SelectorKind::copies;
  Reduction reduction = Reduction::none;
  std::vector<Filter> filters{};

  /// Both throw `Error` if the result would make no sense.
  [[nodiscard]] Query with(Filter filter) const;
  [[nodiscard]] Query reduced(Reduction how) const;

  [[nodiscard]] const Filter* find(FilterKind kind) const;
  [[nodiscard]] bool has(FilterKind kind) const { return find(kind) != nullptr; }
  [[nodiscard]] Measure measure() const;
  /// Whether it has one number for a table: no `.per()` and no `mpi::`.
  [[nodiscard]] bool is_plain_sum() const { return !has(FilterKind::per) && reduction == Reduction::none; }
  /// Whether it is a plain sum, and of things that happen.
  [[nodiscard]] bool is_about_single_events() const { return is_plain_sum() && subject != SelectorKind::peak_bytes; }
  /// The filters, each followed by those inside it.
  [[nodiscard]] std::vector<const Filter*> all_filters() const;

  [[nodiscard]] std::string text() const;
  /// Equal for queries that differ only in the order of their filters.
  [[nodiscard]] std::string key() const;
};

}  // namespace kbudget::detail
