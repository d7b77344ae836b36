#pragma once

#include <string>
#include <vector>

#include "budget_file/budget_update.hpp"

namespace kbudget::detail {

/// What an update changed, with the tests that got worse first. Each line is ended.
std::string describe(std::vector<RecordUpdate> updates);

}  // namespace kbudget::detail
