#pragma once

#include <string>

#include "check/check_result.hpp"
#include "cli/page_file.hpp"

namespace kbudget::detail {

/// Where a check's result goes besides the terminal. An empty path is no file.
struct ResultFiles {
  std::string junit;
  std::string markdown;
  std::string json;
  PageFile page;

  /// Throws `Error` if a file cannot be written, or would replace something else. Until `write`, each then reports a
  /// failure, so that an older pass does not outlive a check that ends early.
  void claim(const std::string& budget_path) const;
  void write(const CheckResults& results, const std::string& budget_name, const CountsOfResult& counts_of = {}) const;
};

bool is_report(const std::string& path);
bool is_budget_file(const std::string& path);

/// Prints the result, and last its headline, in colour on a terminal. Throws `Error` if it cannot.
void print_result(const CheckResults& results, const std::string& budget_name);

}  // namespace kbudget::detail
