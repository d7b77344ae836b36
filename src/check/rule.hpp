#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "query/query.hpp"
#include "query/query_result.hpp"
#include "util/number_set.hpp"

namespace kbudget::detail {

class CountsSource;
struct CheckResult;

enum class Comparison : std::uint8_t { equal, at_most, at_least };

inline constexpr auto comparisons = traits_table<Named<Comparison>>(
    {{Comparison::equal, "=="}, {Comparison::at_most, "<="}, {Comparison::at_least, ">="}});

/// A selector compared with a number.
struct Rule {
  Query query;
  Comparison comparison = Comparison::equal;
  std::int64_t limit = 0;
  std::optional<NumberSet> ranks{};  ///< All, if missing.
  std::string origin{};              ///< "cg.budget:7", or empty for a rule in C++.
  bool names_its_ranks = false;      ///< Then `.per()` needs a visit on one of those very ranks.
  bool is_as_observed = false;  ///< Taken from a run, so it means events where they were seen, open regions or not.

  [[nodiscard]] bool applies_to(std::int64_t rank) const { return !ranks || ranks->contains(rank); }
  [[nodiscard]] bool allows(const CountRange& range) const {
    return (comparison == Comparison::at_least || range.high <= limit) &&
           (comparison == Comparison::at_most || range.low >= limit);
  }
  [[nodiscard]] std::string text() const;
};

/// The data behind a `Budget`.
class RuleSource {
 public:
  virtual ~RuleSource() = default;

  [[nodiscard]] virtual std::string text() const = 0;
  /// Adds what it has to say to `result`. Runs alike on all processes. Throws `Error` if there are no rules to be had.
  [[nodiscard]] virtual std::vector<Rule> rules(const CountsSource& ranks, CheckResult& result) const = 0;
};

}  // namespace kbudget::detail
