#pragma once

#include <iosfwd>
#include <string>
#include <utility>
#include <vector>

#include "kbudget/budget.hpp"
#include "kbudget/counts.hpp"

namespace kbudget {

/// The result of a check: true if every budget holds.
class [[nodiscard]] Verdict {
 public:
  Verdict(bool holds, std::string message) : holds_(holds), message_(std::move(message)) {}

  operator bool() const { return holds_; }

  /// Every missed budget with the rows behind it, or why the counts cannot be trusted. Empty if all hold.
  [[nodiscard]] const std::string& message() const { return message_; }

 private:
  bool holds_;
  std::string message_;
};

std::ostream& operator<<(std::ostream& out, const Verdict& verdict);

/// Checks the counts of this process. Throws `Error` if there is no budget.
Verdict check(const Counts& counts, const std::vector<Budget>& budgets);

template <class... More>
Verdict check(const Counts& counts, const Budget& budget, const More&... more) {
  return check(counts, std::vector<Budget>{budget, more...});
}

}  // namespace kbudget
