#pragma once

#include "budget_file/budget_document.hpp"

// Version 1 has rules and sections alone, and its `--update` wrote rules too.

namespace kbudget::detail {

/// The file as version 2 says the same, with each rule on its old line.
BudgetDocument converted_from_version_one(const BudgetDocument& old);

/// Whether a rule has the form in which version 1 recorded the events of one label in one region.
bool has_form_of_recorded_row(const Rule& rule);
/// The same for the totals that it recorded.
bool has_form_of_recorded_total(const Rule& rule);

}  // namespace kbudget::detail
