#pragma once

#include <optional>

#include "model/table.hpp"
#include "query/query.hpp"

namespace kbudget::detail {

/// A selector for this row and those that differ from it only in what changes from run to run: addresses, line numbers,
/// type names, instances and causes. Missing for a row that is no event.
std::optional<Query> selector_of_row(const Table& table, RowIndex row);

/// Whether a budget file records a rule for this event's row. It leaves what Kokkos implies to the totals.
bool is_recorded(const Event& event);

}  // namespace kbudget::detail
