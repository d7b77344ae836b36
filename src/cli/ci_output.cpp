#include "cli/ci_output.hpp"

#include <algorithm>

#include "core/text.hpp"

// All text that reaches this file is printable, so only each format's own marks need care.

namespace kbudget::detail {
namespace {

using Status = Outcome::Status;

// Both XML and Markdown read numeric character references as plain text.
std::string with_references(const std::string& text, std::string_view marks) {
  std::string out;
  for (const char character : text) {
    out += contains(marks, {&character, 1}) ? "&#" + std::to_string(static_cast<int>(character)) + ";"
                                            : std::string(1, character);
  }
  return out;
}

std::string xml(const std::string& text) { return with_references(text, "&<>\"'"); }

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

std::string table_of(const Judgement& judgement, bool holding) {
  std::string rows;
  for (const Outcome& outcome : judgement.outcomes) {
    if ((outcome.status == Status::holds) != holding) continue;
    rows += std::string(holding ? "| holds | " : "| **missed** | ") + code_cell(outcome.rule.text()) + " | " +
            code_cell(outcome.finding) + " |\n";
  }
  return rows.empty() ? "" : "\n| Result | Budget | Found |\n|---|---|---|\n" + rows;
}

}  // namespace

std::string headline(const Judgement& judgement) {
  const auto all = static_cast<std::int64_t>(judgement.outcomes.size());
  const std::int64_t unanswerable = judgement.count(Status::unanswerable);
  if (!judgement.faults.empty()) return "nothing trustworthy was measured";
  if (unanswerable > 0) {
    return std::to_string(unanswerable) + " of " + count_of(all, "budget") + " could not be checked";
  }
  if (judgement.holds()) return count_of(all, "budget") + (all == 1 ? " holds" : " hold");
  return std::to_string(judgement.count(Status::missed)) + " of " + count_of(all, "budget") + " missed";
}

std::string to_junit(const Judgement& judgement, const std::string& budget_name) {
  const std::string suite = xml(printable(budget_name));
  std::string cases;
  const auto add_case = [&](const std::string& name, const std::string& element, const std::string& message,
                            const std::string& text) {
    cases += "    <testcase classname=\"" + suite + "\" name=\"" + xml(name) + "\"";
    cases += element.empty() ? "/>\n"
                             : "><" + element + " message=\"" + xml(message) + "\">" + xml(text) + "</" + element +
                                   "></testcase>\n";
  };
  const bool faulty = !judgement.faults.empty();
  if (faulty) add_case("the run", "error", headline(judgement), judgement.text());
  for (const Outcome& outcome : judgement.outcomes) {
    const char* element = outcome.status == Status::missed ? "failure" : "error";
    add_case(outcome.rule.origin + ": " + outcome.rule.text(), outcome.status == Status::holds ? "" : element,
             outcome.finding, outcome.text());
  }
  const std::string totals = " tests=\"" + std::to_string(faulty ? 1 : judgement.outcomes.size()) + "\" failures=\"" +
                             std::to_string(judgement.count(Status::missed)) + "\" errors=\"" +
                             std::to_string(faulty ? 1 : judgement.count(Status::unanswerable)) + "\">\n";
  return "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<testsuites" + totals + "  <testsuite name=\"" + suite + "\"" +
         totals + cases + "  </testsuite>\n</testsuites>\n";
}

std::string to_markdown(const Judgement& judgement, const std::string& budget_name) {
  std::string out =
      "### " + code_cell(printable(budget_name)) + ": " + headline(judgement) + "\n" + table_of(judgement, false);
  if (!judgement.text().empty()) out += code_block(judgement.text());
  const std::string holding = table_of(judgement, true);
  if (!holding.empty()) out += "\n<details><summary>Budgets that hold</summary>\n" + holding + "\n</details>\n";
  return out;
}

}  // namespace kbudget::detail
