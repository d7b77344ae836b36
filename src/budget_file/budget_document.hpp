#pragma once

#include <cstddef>
#include <optional>
#include <set>
#include <string>
#include <string_view>
#include <vector>

#include "budget_file/configuration.hpp"
#include "budget_file/record.hpp"
#include "check/rule.hpp"
#include "util/pattern.hpp"

namespace kbudget::detail {

/// A part of a file's text.
struct Excerpt {
  std::size_t begin = 0;
  std::size_t end = 0;
};

struct WrittenRule {
  Rule rule;
  Excerpt whole;
  bool overrides = false;  ///< Whether it cancels the rules above the first section that have its selector.
};

struct Section {
  std::vector<Condition> conditions;  ///< None for the rules above the first header.
  Excerpt header;                     ///< For those, the version line.
  std::vector<WrittenRule> rules;
  std::string origin{};  ///< "cg.budget:7", for its header.
  /// Whether it stands for the record of its configuration until that is updated.
  bool is_inherited = false;

  [[nodiscard]] NumberSet ranks_in(const Configuration& run) const { return ranks_meeting(conditions, run); }
  [[nodiscard]] std::set<std::string> selector_keys() const;
};

/// A budget file, with the place of people's part in its text.
struct BudgetDocument {
  static constexpr int format_version = 3;
  static constexpr std::size_t max_bytes = std::size_t{256} << 20U;

  std::string name;
  std::string text;
  std::int64_t version = format_version;
  bool is_about_whole_programs = false;  ///< Then its rules count all GoogleTest cases of a program together.
  std::vector<Section> sections{};
  std::vector<Query> ignored{};
  std::vector<Pattern> ignored_tests{};
  Record record{};
  std::size_t record_begin = 0;  ///< Where people's part ends.
  std::vector<std::string> comments_in_record{};

  /// Throws `Error` with the line and column.
  static BudgetDocument parse_as_written(std::string text, std::string name);
  /// The same, but converts a file of version 1.
  static BudgetDocument parse(std::string text, std::string name);
  /// The same, but a text with nothing in it but comments is a new file.
  static BudgetDocument parse_or_start(std::string text, std::string name);

  /// Those in force, in the file's order, each with its ranks. Throws `Error` if two overrides apply and disagree.
  [[nodiscard]] std::vector<Rule> rules_in_force(const Configuration& run, bool with_inherited) const;
  /// The same for a run that has no record, and so throws if a rank has no rule.
  [[nodiscard]] std::vector<Rule> rules(const Configuration& run) const;
  [[nodiscard]] bool has_inherited_record_of(const Configuration& run) const;
  [[nodiscard]] bool ignores_test(const std::string& test) const;
  /// Throws `Error` for a selector that could match nothing in any run.
  void require_meaningful_rules() const;
};

/// Whether a text starts as a budget file does, be the rest what it may.
bool starts_as_budget_file(std::string_view text);

/// Throws `Error` if the file cannot be read or is too large.
std::string read_budget_text(const std::string& path);

}  // namespace kbudget::detail
