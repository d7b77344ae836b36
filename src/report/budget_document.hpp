#pragma once

#include <cstddef>
#include <string>
#include <vector>

#include "core/rule.hpp"
#include "report/configuration.hpp"

namespace kbudget::detail {

/// A part of a file's text.
struct Excerpt {
  std::size_t begin = 0;
  std::size_t end = 0;
};

struct WrittenRule {
  Rule rule;
  Excerpt whole;
  Excerpt number;
};

struct Section {
  std::vector<Condition> conditions;  ///< None for the rules above the first header.
  Excerpt header;                     ///< For those, the version line.
  std::vector<WrittenRule> rules;

  [[nodiscard]] NumberSet ranks_in(const Configuration& configuration) const;
};

/// A rule of a file that is in force for some ranks of a run.
struct RuleInForce {
  const Section* section;
  const WrittenRule* written;
  Rule rule;  ///< With those ranks.
};

/// A budget file, with the place of everything in its text.
struct BudgetDocument {
  static constexpr int format_version = 1;
  static constexpr std::size_t max_bytes = std::size_t{16} << 20U;

  std::string name;
  std::string text;
  std::vector<Section> sections;

  /// Throws `Error` with the line and column.
  static BudgetDocument parse(std::string text, std::string name);

  /// In the file's order. Throws `Error` if two sections apply and disagree.
  [[nodiscard]] std::vector<RuleInForce> in_force(const Configuration& configuration) const;
  /// The same, and throws if a rank has none.
  [[nodiscard]] std::vector<Rule> rules(const Configuration& configuration) const;
};

/// Throws `Error` if the file cannot be read or is too large.
std::string read_budget_text(const std::string& path);

}  // namespace kbudget::detail
