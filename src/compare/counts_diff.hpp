#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "check/check_result.hpp"
#include "check/counts_source.hpp"

namespace kbudget::detail {

struct CountsDiff {
  std::int64_t ranks_before = 0;
  std::int64_t ranks_after = 0;
  std::vector<Change> changes{};  ///< On the ranks that both runs have.
  std::vector<Note> notes{};

  [[nodiscard]] bool is_empty() const { return changes.empty() && ranks_before == ranks_after; }
};

/// Throws `Error` unless `select` is about single events.
void require_comparable(const Query& select);

/// Compares the selected events of two runs whose ranks are all local, as a check compares a run with its record, but
/// with no slack. Throws what `Selection` does.
CountsDiff compare_counts(const CountsSource& before, const CountsSource& after, const std::optional<Query>& select);

}  // namespace kbudget::detail
