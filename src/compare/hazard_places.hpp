#pragma once

#include <cstdint>
#include <set>
#include <string>
#include <vector>

#include "check/change.hpp"
#include "model/table.hpp"
#include "stacks/stack_pair.hpp"

namespace kbudget::detail {

/// The hazards of one row of a table that have the same lines.
struct HazardPlace {
  RowIndex row = 0;
  CallPlace line;  ///< With their number as its hits.
  CallPlace earlier;
  std::string launch{};  ///< As in `UseLines`, like the next.
  std::string earlier_launch{};
  /// "cg.cpp: app::solve". A kernel goes by its launch, and a lambda by the function of its file that called it, which
  /// are the same in every build. Without debug information, the place. Likewise the next.
  std::string function{};
  std::string earlier_function{};
  HazardExample example{};

  [[nodiscard]] LinePair line_pair() const {
    return {{line.text(), launch}, {earlier.text(), earlier_launch}, line.hits, example};
  }
  [[nodiscard]] bool has_lines_of(const HazardPlace& other) const;
};

/// Their hits add up to the row's count; those of unknown lines have no place.
std::vector<HazardPlace> hazard_places(const Table& table, RowIndex row);

/// The recorded hazard that differs from this one at most in how fully a build names its functions; or else this one.
RowKey as_recorded(const RowKey& hazard, const std::set<RowKey>& recorded);

/// How many pairs of lines there are among these.
std::int64_t count_places(const std::vector<HazardPlace>& places);

}  // namespace kbudget::detail
