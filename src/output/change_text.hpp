#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "check/change.hpp"

namespace kbudget::detail {

/// "cg.cpp:57: new, on ranks 0-1", with no end. `ranks` is how many the run had.
std::string describe_place(const Change& change, std::int64_t ranks);
/// At most 10 lines for each change, unless it has several hazards. Each line is ended.
std::string describe(const std::vector<Change>& changes, std::int64_t ranks);

}  // namespace kbudget::detail
