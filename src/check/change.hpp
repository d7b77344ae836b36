#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "check/explanation.hpp"
#include "check/record_row.hpp"
#include "util/number_set.hpp"

namespace kbudget::detail {

/// A line that made some events.
struct CallPlace {
  std::string place;  ///< As in `BlamedLine`, like the next three.
  std::string via;
  std::string file;
  int line = 0;
  std::string function;  ///< "cg.cpp: solve", as a record names it; or "".
  std::int64_t hits = 0;

  static constexpr auto fields() {
    return std::tuple(Field{"place", &CallPlace::place}, Field{"via", &CallPlace::via}, Field{"file", &CallPlace::file},
                      Field{"line", &CallPlace::line}, Field{"function", &CallPlace::function});
  }
  [[nodiscard]] std::string text() const { return via.empty() ? place : place + " via " + via; }
};

/// How much of one row a place in the source accounts for, on one rank.
struct ChangedRow {
  RowKey row;
  std::int64_t by = 0;      ///< At this place. For a size, in bytes.
  std::int64_t before = 0;  ///< This and the next are the whole row's, for the same number of steps.
  std::int64_t after = 0;

  static constexpr auto fields() {
    return std::tuple(Field{"row", &ChangedRow::row}, Field{"by", &ChangedRow::by},
                      Field{"before", &ChangedRow::before}, Field{"after", &ChangedRow::after});
  }
};

/// All that one call does differently than in a record or in another run.
struct Change {
  enum class Trend : std::uint8_t { new_line, worse, better };

  Trend trend = Trend::worse;
  CallPlace line;                     ///< With a function at most if the call is gone.
  bool is_candidate = false;          ///< Several lines do the same, and the record cannot tell which of them changed.
  std::vector<ChangedRow> rows;       ///< The call's own first, then its effects.
  std::vector<ExplainedRow> details;  ///< The hazards, or the largest allocations at the peak.
  NumberSet ranks;
  bool differs_by_rank = false;  ///< Then the numbers are those of the first rank.

  std::vector<CallPlace> other_lines{};  ///< The other candidates.
  std::vector<std::string> callers{};    ///< If several lines call its function, those that may account for the change.

  static constexpr auto fields() {
    return std::tuple(Field{"trend", &Change::trend}, Field{"line", &Change::line},
                      Field{"is_candidate", &Change::is_candidate}, Field{"rows", &Change::rows},
                      Field{"details", &Change::details}, Field{"ranks", &Change::ranks},
                      Field{"differs_by_rank", &Change::differs_by_rank}, Field{"other_lines", &Change::other_lines},
                      Field{"callers", &Change::callers});
  }
};

inline constexpr auto trend_names = traits_table<Named<Change::Trend>>(
    {{Change::Trend::new_line, "new"}, {Change::Trend::worse, "more"}, {Change::Trend::better, "less"}});

}  // namespace kbudget::detail
