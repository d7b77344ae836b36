#pragma once

#include <functional>
#include <optional>
#include <string>

#include "check/check_result.hpp"
#include "check/counts_source.hpp"
#include "compare/counts_diff.hpp"

namespace kbudget::detail {

/// Gives `visit` the counts behind a result, if there are any that can be trusted.
using CountsOfResult = std::function<void(const CheckResult&, const std::function<void(const CountsSource&)>& visit)>;

/// The options `--html` and `--no-source`.
struct PageFile {
  std::string path;  ///< Empty for no page.
  bool without_source = false;

  /// Throws `Error` if the page cannot be written, or would replace a report or a budget file.
  void require_writable() const;

  /// Failed tests come first, and the runs of as many as there is room for are shown. `counts_of` may be empty.
  [[nodiscard]] std::string html(const CheckResults& results, const std::string& budget_name,
                                 const CountsOfResult& counts_of) const;
  [[nodiscard]] std::string html(const CountsDiff& diff, const std::string& title, const CountsSource& after) const;
};

}  // namespace kbudget::detail
