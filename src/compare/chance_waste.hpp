#pragma once

#include <cstdint>

#include "compare/run_summary.hpp"

namespace kbudget::detail {

/// Whether other data, as from another random seed, can explain that a row has more wasted writes than `expected`. It
/// can if the further ones come from calls whose other writes are needed, and lie within three standard deviations.
bool is_waste_by_chance(const Table& table, const SummedRow& wasted, std::int64_t expected);

}  // namespace kbudget::detail
