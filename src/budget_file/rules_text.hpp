#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "budget_file/budget_document.hpp"

namespace kbudget::detail {

struct TextEdit {
  Excerpt old;
  std::string text;
};

/// `edits` are in the order of their places.
std::string edited(std::string_view text, const std::vector<TextEdit>& edits);

/// People's part of a file under the current version line, with every comment and every byte of their rules. What was
/// inherited for the `updated` configurations goes.
std::string rules_text(const BudgetDocument& document, const std::vector<Configuration>& updated);

}  // namespace kbudget::detail
