#pragma once

#include <string>
#include <vector>

#include "budget_file/budget_document.hpp"

namespace kbudget::detail {

/// People's part of a file as format 2 has it, with every comment and every byte of their rules.
///
/// What an update of format 1 recorded for the `updated` configurations goes; for others it is marked `inherited`. A
/// rule that cancels another is marked `override`.
std::string rules_text(const BudgetDocument& document, const std::vector<Configuration>& updated);

}  // namespace kbudget::detail
