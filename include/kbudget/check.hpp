#pragma once

#include <iosfwd>
#include <string>
#include <utility>
#include <vector>

#include "kbudget/budget.hpp"
#include "kbudget/counts.hpp"

namespace kbudget {

class Verdict;

namespace detail {
/// Prints the notes of a check that passed, once for each line of a test, and on one rank of a collective check.
Verdict with_notes_shown(Verdict verdict, const char* file, int line);
}  // namespace detail

/// The result of a check: true if every budget holds.
class [[nodiscard]] Verdict {
 public:
  Verdict(bool holds, std::string message, std::vector<std::string> notes = {}, bool is_first_rank = true)
      : holds_(holds), is_first_rank_(is_first_rank), message_(std::move(message)), notes_(std::move(notes)) {}

  operator bool() const { return holds_; }

  /// Every missed budget with the rows behind it, or why the counts cannot be trusted. Empty if all hold.
  [[nodiscard]] const std::string& message() const { return message_; }

  /// What may make a pass worth less than it seems, such as a budget that cannot fail in this build. One line each.
  /// After a miss, `message()` ends with them too.
  [[nodiscard]] const std::vector<std::string>& notes() const { return notes_; }

 private:
  friend Verdict detail::with_notes_shown(Verdict verdict, const char* file, int line);

  bool holds_;
  bool is_first_rank_;
  std::string message_;
  std::vector<std::string> notes_;
};

std::ostream& operator<<(std::ostream& out, const Verdict& verdict);

/// Checks the counts of this process. Throws `Error` if there is no budget.
Verdict check(const Counts& counts, const std::vector<Budget>& budgets);

template <class... More>
Verdict check(const Counts& counts, const Budget& budget, const More&... more) {
  return check(counts, std::vector<Budget>{budget, more...});
}

}  // namespace kbudget
