#include "output/check_page.hpp"

#include <algorithm>

#include "output/change_text.hpp"
#include "output/check_text.hpp"
#include "output/note_text.hpp"
#include "util/text.hpp"

namespace kbudget::detail {
namespace {

PageStatus status_of(bool holds, bool is_conclusive) {
  if (holds) return {PageStatus::Style::good, "holds"};
  return is_conclusive ? PageStatus{PageStatus::Style::error, "missed"}
                       : PageStatus{PageStatus::Style::warning, "not checked"};
}

std::string without_first_line(const std::string& text) { return text.substr(text.find('\n') + 1); }

void add_entries(const std::vector<Change>& changes, std::int64_t ranks, std::vector<PageEntry>& entries) {
  for (const Change& change : changes) {
    const auto style = change.trend == Change::Trend::better ? PageStatus::Style::good : PageStatus::Style::error;
    entries.push_back({{style, std::string(trend_names[change.trend].name)},
                       describe_place(change, ranks),
                       without_first_line(describe(std::vector{change}, ranks)),
                       {{change.line.place, change.line.via, change.line.file, change.line.line}}});
    for (const std::string& caller : change.callers) entries.back().places.push_back({caller, ""});
    for (const CallPlace& other : change.other_lines)
      entries.back().places.push_back({other.place, other.via, other.file, other.line});
  }
}

PageEntry entry_of(const RuleResult& rule, std::int64_t ranks) {
  PageEntry entry{status_of(rule.status == RuleResult::Status::holds, rule.status != RuleResult::Status::unanswerable),
                  rule.rule.text(), describe_finding(rule, ranks) + "\n" + without_first_line(describe(rule, ranks))};
  for (const auto& [rank, explanation] : rule.explanations) {
    for (const RowList& list : explanation.lists) {
      for (const ExplainedRow& row : list.rows) {
        for (const SourceLine& line : row.lines) entry.places.push_back({line.place, line.via});
      }
    }
  }
  return entry;
}

}  // namespace

PageVerdict page_verdict(const CheckResults& results) {
  return {status_of(all_hold(results), are_conclusive(results)), headline(results)};
}

PageTest page_test(const CheckResult& result) {
  PageTest test{printable(result.test),
                {status_of(result.holds(), result.is_conclusive()), headline(result)},
                describe_notes(result)};
  for (const auto& [fault, ranks] : result.faults)
    test.rules.push_back({status_of(false, false), "the run", printable(fault)});
  for (const RecordResult& record : result.records) {
    add_entries(record.changes, result.ranks, test.changes);
    test.rules.push_back(
        {status_of(record.status == RecordResult::Status::holds, record.status != RecordResult::Status::unanswerable),
         "the record at " + record.origin, describe_finding(record, result.ranks)});
  }
  for (const RuleResult& rule : result.rules) test.rules.push_back(entry_of(rule, result.ranks));
  std::stable_partition(test.rules.begin(), test.rules.end(),
                        [](const PageEntry& it) { return it.status.style != PageStatus::Style::good; });
  return test;
}

PageTest page_test(const CountsDiff& diff) {
  PageTest test{"", {{PageStatus::Style::good, "same"}, "The counts are the same"}};
  if (!diff.is_empty())
    test.verdict = {{PageStatus::Style::warning, "differs"},
                    count_of(static_cast<std::int64_t>(diff.changes.size()), "change")};
  const std::int64_t ranks = std::max(diff.ranks_before, diff.ranks_after);
  if (diff.ranks_before != diff.ranks_after) {
    test.notes.push_back("the runs have " + std::to_string(diff.ranks_before) + " and " +
                         std::to_string(diff.ranks_after) + " ranks");
  }
  for (const Note& note : diff.notes) test.notes.push_back(describe(note, ranks));
  add_entries(diff.changes, ranks, test.changes);
  return test;
}

}  // namespace kbudget::detail
