#pragma once

#include <cstddef>

#include "model/table.hpp"

namespace kbudget::detail {

constexpr std::size_t max_step_events = 600;

/// Cuts `table.order.events` down to one round of the loop that accounts for most of them. It needs no region or mark.
/// If nothing repeats, the last events stay.
void keep_typical_step(Table& table);

}  // namespace kbudget::detail
