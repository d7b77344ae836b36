#pragma once

#include <optional>
#include <vector>

#include "check/record_row.hpp"
#include "model/event.hpp"

namespace kbudget::detail {

/// The rows of a record that an event counts in, without their region and functions. None for what depends on the
/// machine or on timing.
std::vector<RowKey> items_of(const Event& event);

/// An event that counts in this row, for a selector to be tried on. Missing for a row that is about no event.
std::optional<Event> example_of(const RowKey& row);

}  // namespace kbudget::detail
