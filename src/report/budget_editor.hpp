#pragma once

#include <cstddef>
#include <cstdint>
#include <map>
#include <string>
#include <vector>

#include "report/budget_document.hpp"

namespace kbudget::detail {

/// Collects changes to a budget file, and leaves every other byte as it was.
class BudgetEditor {
 public:
  explicit BudgetEditor(const BudgetDocument& document);

  void set_limit(const WrittenRule& rule, std::int64_t limit);
  /// Keeps a comment on the same line.
  void remove(const Section& section, const WrittenRule& rule);
  void add_condition(const Section& section, const Condition& condition);
  void add_rule(const Section& section, const std::string& rule);
  /// Sections are added at the end, in the order of their first rules.
  void add_rule_in_new_section(const std::string& conditions, const std::string& rule);

  /// The new text. Headers that lost all their rules are gone.
  [[nodiscard]] std::string text() const;

 private:
  struct Change {
    Excerpt old;
    std::string text;
  };

  [[nodiscard]] Excerpt with_its_line(Excerpt excerpt) const;

  const BudgetDocument& document_;
  std::string line_end_;
  std::vector<Change> changes_;
  std::map<const Section*, std::size_t> removed_;
  std::map<const Section*, std::string> added_;
  std::vector<std::string> new_headers_;
  std::map<std::string, std::string> new_sections_;
};

}  // namespace kbudget::detail
