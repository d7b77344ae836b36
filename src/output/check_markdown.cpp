#include "output/check_markdown.hpp"

#include <algorithm>

#include "output/check_text.hpp"
#include "util/text.hpp"

// All text that reaches this file is printable, so only the format's own marks need care.

namespace kbudget::detail {
namespace {

using Status = RuleResult::Status;

std::size_t longest_backtick_run(const std::string& text) {
  std::size_t longest = 0;
  std::size_t run = 0;
  for (const char character : text) {
    run = character == '`' ? run + 1 : 0;
    longest = std::max(longest, run);
  }
  return longest;
}

// A code span shows its text as it is. In a table only a bar needs an escape, which backslashes before it would upset.
std::string code_cell(const std::string& text) {
  if (contains(text, "\\|")) return "<code>" + with_references(text, "!\"#$%&'()*+,-./:;<=>?@[\\]^_`{|}~") + "</code>";
  const std::string ticks(longest_backtick_run(text) + 1, '`');
  const std::string padding = ticks.size() > 1 ? " " : "";
  std::string out = ticks + padding;
  for (const char character : text) out += character == '|' ? "\\|" : std::string(1, character);
  return out + padding + ticks;
}

std::string code_block(const std::string& text) {
  const std::string fence(std::max<std::size_t>(longest_backtick_run(text) + 1, 3), '`');
  return "\n" + fence + "text\n" + text + fence + "\n";
}

std::string table_of(const CheckResults& results, bool holding) {
  const bool names_tests =
      std::any_of(results.begin(), results.end(), [](const CheckResult& it) { return !it.test.empty(); });
  std::string rows;
  for (const CheckResult& result : results) {
    const auto add = [&](bool holds, const std::string& budget, const std::string& finding) {
      if (holds != holding) return;
      rows += holding ? "| holds | " : "| **missed** | ";
      if (names_tests) rows += (result.test.empty() ? "" : code_cell(printable(result.test))) + " | ";
      rows += budget + " | " + code_cell(finding) + " |\n";
    };
    if (names_tests && !result.faults.empty()) add(false, "the run", headline(result));
    for (const RecordResult& record : result.records) {
      add(record.status == RecordResult::Status::holds, "the record", describe_finding(record, result.ranks));
    }
    for (const RuleResult& rule : result.rules) {
      add(rule.status == Status::holds, code_cell(rule.rule.text()), describe_finding(rule, result.ranks));
    }
  }
  if (rows.empty()) return "";
  return (names_tests ? "\n| Result | Test | Budget | Found |\n|---|---|---|---|\n"
                      : "\n| Result | Budget | Found |\n|---|---|---|\n") +
         rows;
}

}  // namespace

std::string to_markdown(const CheckResults& results, const std::string& budget_name) {
  std::string out =
      "### " + code_cell(printable(budget_name)) + ": " + headline(results) + "\n" + table_of(results, false);
  if (const std::string text = describe(results); !text.empty()) out += code_block(text);
  const std::string holding = table_of(results, true);
  if (!holding.empty()) out += "\n<details><summary>Budgets that hold</summary>\n" + holding + "\n</details>\n";
  return out;
}

}  // namespace kbudget::detail
