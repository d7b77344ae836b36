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

// GitHub refuses a job's summary of more than 1 MiB. There are three parts.
constexpr std::size_t max_part_bytes = 300'000;

// Takes lines for as long as they fit, and counts the rest.
class Part {
 public:
  // `also_needed` is room that the line takes elsewhere.
  void add(const std::string& line, std::size_t also_needed = 0) {
    if (text_.size() + line.size() + std::max(also_needed_, also_needed) >= max_part_bytes) {
      ++left_out_;
      return;
    }
    text_ += line + "\n";
    also_needed_ = std::max(also_needed_, also_needed);
  }

  [[nodiscard]] bool empty() const { return text_.empty() && left_out_ == 0; }
  [[nodiscard]] const std::string& text() const { return text_; }
  [[nodiscard]] std::string rest(const std::string& noun) const {
    return left_out_ == 0 ? "" : "\n... and " + count_of(left_out_, "more " + noun) + ", for which there is no room\n";
  }

 private:
  std::string text_;
  std::size_t also_needed_ = 0;
  std::int64_t left_out_ = 0;
};

std::string code_block(const std::string& text) {
  Part part;
  for (const std::string& line : split(text, '\n')) part.add(line, 2 * longest_backtick_run(line));
  const std::string fence(std::max<std::size_t>(longest_backtick_run(part.text()) + 1, 3), '`');
  return part.empty() ? "" : "\n" + fence + "text\n" + part.text() + fence + "\n" + part.rest("line");
}

std::string table_of(const CheckResults& results, bool holding) {
  const bool names_tests =
      std::any_of(results.begin(), results.end(), [](const CheckResult& it) { return !it.test.empty(); });
  Part rows;
  for (const CheckResult& result : results) {
    const std::string test = result.test.empty() ? "" : code_cell(printable(result.test));
    const auto add = [&](bool holds, const std::string& budget, const std::string& finding) {
      if (holds != holding) return;
      std::vector<std::string> cells = {holding ? "holds" : "**missed**", test, budget, code_cell(finding)};
      if (!names_tests) cells.erase(cells.begin() + 1);
      rows.add("| " + join(cells, " | ") + " |");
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
         rows.text() + rows.rest(holding ? "budget" : "missed budget");
}

}  // namespace

std::string to_markdown(const CheckResults& results, const std::string& budget_name) {
  std::string out =
      "### " + code_cell(printable(budget_name)) + ": " + headline(results) + "\n" + table_of(results, false);
  out += code_block(describe(results));
  const std::string holding = table_of(results, true);
  if (!holding.empty()) out += "\n<details><summary>Budgets that hold</summary>\n" + holding + "\n</details>\n";
  return out;
}

}  // namespace kbudget::detail
