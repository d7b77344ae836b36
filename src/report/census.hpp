#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <string>
#include <vector>

#include "core/query.hpp"
#include "core/ranks.hpp"

namespace kbudget::detail {

/// The ranks that counted each number.
using RanksByValue = std::map<std::int64_t, NumberSet>;

/// Numbers that do not change from run to run, by the text of their selectors.
using Census = std::map<std::string, RanksByValue>;

/// Adds the rows of one rank for which `wanted` holds, leaving out zeros.
void add_rows(Census& census, std::int64_t rank, const Table& table, Measure measure,
              const std::function<bool(RowIndex)>& wanted);

/// The totals that a budget file records, so that any new event fails.
std::vector<Query> recorded_totals();

/// What a budget file records: those totals that every rank can give, and the rows that are not implied. Collective.
Census census_to_record(const Ranks& ranks);

}  // namespace kbudget::detail
