#pragma once

#include <vector>

#include "budget_file/budget_document.hpp"
#include "check/note.hpp"

namespace kbudget::detail {

/// What a file seems to ask of this run, but does not: sections that a slip in a tag keeps out, and cancelled rules.
std::vector<Note> notes_on_sections(const BudgetDocument& document, const Configuration& run);

}  // namespace kbudget::detail
