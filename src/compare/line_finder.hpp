#pragma once

#include <algorithm>
#include <cstdint>
#include <set>
#include <string>
#include <unordered_map>
#include <vector>

#include "check/change.hpp"
#include "compare/run_summary.hpp"

namespace kbudget::detail {

/// Where some events of a row came from, in a form that survives moved lines.
struct CallCount {
  std::string function;    ///< "cg.cpp: solve", or "" if it is unknown.
  std::int64_t order = 0;  ///< Among the calls of that function.
  std::int64_t count = 0;

  static constexpr auto fields() {
    return std::tuple(Field{"function", &CallCount::function}, Field{"order", &CallCount::order},
                      Field{"count", &CallCount::count});
  }
};

struct RecordedRow {
  Amount amount;
  std::vector<CallCount> calls;  ///< Their counts add up to the total. None for a size or a hazard.

  static constexpr auto fields() {
    return std::tuple(Field{"amount", &RecordedRow::amount}, Field{"calls", &RecordedRow::calls});
  }
  [[nodiscard]] bool has_unknown_calls() const {
    return std::any_of(calls.begin(), calls.end(), [](const CallCount& it) { return it.function.empty(); });
  }
};

/// Finds the lines of rows, and looks each stack up only once.
class LineFinder {
 public:
  const CallPlace& line_of(const CallStack& stack);

  /// In the order of the source. Their hits add up to the events of the row; those of unknown lines have no place.
  std::vector<CallPlace> lines_of(const Table& table, const SummedRow& row);
  RecordedRow recorded(const Table& table, const RowKey& key, const SummedRow& row);

  /// How to get the lines that are missing.
  [[nodiscard]] const std::set<std::string>& hints() const { return hints_; }

 private:
  std::unordered_map<std::uint64_t, CallPlace> by_stack_;
  std::set<std::string> hints_;
};

}  // namespace kbudget::detail
