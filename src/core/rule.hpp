#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "core/number_set.hpp"
#include "core/query.hpp"
#include "core/reading.hpp"

namespace kbudget::detail {

class Ranks;

enum class Comparison : std::uint8_t { equal, at_most, at_least };

/// A selector compared with a number.
struct Rule {
  Query query;
  Comparison comparison = Comparison::equal;
  std::int64_t limit = 0;
  std::optional<NumberSet> ranks{};  ///< All, if missing.
  std::string origin{};              ///< "cg.budget:7", or empty for a rule in C++.

  [[nodiscard]] bool applies_to(std::int64_t rank) const { return !ranks || ranks->contains(rank); }
  [[nodiscard]] bool allows(const Extent& extent) const {
    return (comparison == Comparison::at_least || extent.high <= limit) &&
           (comparison == Comparison::at_most || extent.low >= limit);
  }
  [[nodiscard]] std::string text() const;
};

/// The data behind a `Budget`.
class RuleSource {
 public:
  virtual ~RuleSource() = default;

  [[nodiscard]] virtual std::string text() const = 0;
  /// Runs alike on all processes. Throws `Error` if there are no rules to be had.
  [[nodiscard]] virtual std::vector<Rule> rules(const Ranks& ranks) const = 0;
};

}  // namespace kbudget::detail
