#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "core/ranks.hpp"
#include "core/rule.hpp"
#include "kbudget/check.hpp"

namespace kbudget::detail {

struct Outcome {
  enum class Status : std::uint8_t { holds, missed, unanswerable };

  Rule rule;
  Status status = Status::holds;
  std::string finding{};  ///< "counted 11 on rank 2 (ranks 0-1, 3 hold)".
  std::string details{};  ///< Indented lines.

  /// Rule, finding and details, each line ended.
  [[nodiscard]] std::string text() const;
};

struct Judgement {
  std::string faults;  ///< Why nothing can be trusted; then there are no outcomes.
  std::vector<Outcome> outcomes;
  std::vector<std::string> notes;  ///< They never affect the verdict.

  [[nodiscard]] std::int64_t count(Outcome::Status status) const;
  [[nodiscard]] bool holds() const;
  /// Faults, every outcome that does not hold, and notes, each line ended.
  [[nodiscard]] std::string text() const;
};

/// Collective. All processes get the same judgement.
Judgement judge(const Ranks& ranks, const std::vector<Rule>& rules);

/// Collective. Throws `Error` if there is no budget.
Verdict check_ranks(const Ranks& ranks, const std::vector<Budget>& budgets);

}  // namespace kbudget::detail
