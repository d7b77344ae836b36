#pragma once

#include <string>

#include "core/ranks.hpp"
#include "report/configuration.hpp"

namespace kbudget::detail {

/// The text of a budget file, changed as little as possible so that these counts meet it and their totals and rows are
/// recorded. Collective. Throws `Error` if no change of numbers would do.
std::string updated_budget(const std::string& text, const std::string& name, const Ranks& ranks, const Tags& tags);

/// Does that to a file, which need not exist, and returns whether it changed. Collective; rank 0 reads and writes.
bool update_budget_file(const std::string& path, const Ranks& ranks, const Tags& tags);

}  // namespace kbudget::detail
