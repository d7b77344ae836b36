#include "page/check_page.hpp"

#include <algorithm>

#include "output/change_text.hpp"
#include "output/check_text.hpp"
#include "output/diff_text.hpp"
#include "util/text.hpp"

namespace kbudget::detail {
namespace {

PageStatus status_of(bool holds, bool is_conclusive) {
  if (holds) return {PageStatus::Style::good, "holds"};
  return is_conclusive ? PageStatus{PageStatus::Style::error, "missed"}
                       : PageStatus{PageStatus::Style::warning, "not checked"};
}

PageStatus unchecked_status(const char* word) { return {PageStatus::Style::unchecked, word}; }

PageStatus status_of_diff(bool is_same, bool is_conclusive) {
  if (!is_conclusive) return {PageStatus::Style::error, "not compared"};
  return is_same ? PageStatus{PageStatus::Style::good, "same"} : PageStatus{PageStatus::Style::warning, "differs"};
}

PageVerdict verdict_of_findings(const ShownTest& test) {
  using Style = PageStatus::Style;
  if (!test.fault.empty()) return {status_of(false, false), "It cannot be trusted: " + printable(test.fault)};
  if (!test.overview) return {unchecked_status("skipped"), "It was skipped"};
  const std::string findings = count_of(test.findings, "finding");
  if (test.gravest == Severity::error) return {{Style::error, "wrong on a GPU"}, findings};
  if (test.gravest == Severity::warning) return {{Style::warning, "may be wrong"}, findings};
  if (test.findings > 0) return {{Style::cost, "can be faster"}, findings};
  if (test.blind_spots.empty()) return {{Style::good, "clean"}, "No findings"};
  return {unchecked_status("partly checked"), "No findings, but " + test.blind_spots};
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
  PageTest test{
      printable(result.test),
      {result.is_unchecked() ? unchecked_status("not checked") : status_of(result.holds(), result.is_conclusive()),
       headline(result)},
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

PageVerdict page_verdict(const CountsDiffs& diffs) {
  return {status_of_diff(are_same(diffs), are_conclusive(diffs)), headline(diffs)};
}

PageTest page_test(const CountsDiff& diff) {
  PageTest test{printable(diff.test),
                {diff.is_skipped() ? unchecked_status("skipped") : status_of_diff(diff.is_empty(), diff.fault.empty()),
                 headline(diff)},
                describe_notes(diff)};
  test.notes.insert(test.notes.begin(), diff.other_differences.begin(), diff.other_differences.end());
  if (!diff.fault.empty()) test.notes.push_back(printable(diff.fault));
  add_entries(diff.changes, std::max(diff.ranks_before, diff.ranks_after), test.changes);
  return test;
}

PageVerdict page_verdict(const std::vector<ShownTest>& tests, const std::string& failure) {
  PageVerdict verdict{{PageStatus::Style::good, "clean"}, headline(tests)};
  for (const ShownTest& test : tests) {
    PageVerdict own = verdict_of_findings(test);
    if (own.status.style > verdict.status.style) verdict.status = own.status;
    if (test.name.empty()) verdict.headline = std::move(own.headline);
  }
  if (verdict.status.style == PageStatus::Style::unchecked) verdict.status.word = "partly checked";
  if (failure.empty()) return verdict;
  return {{PageStatus::Style::error, "failed"}, "The run failed. " + verdict.headline};
}

PageTest page_test(const ShownTest& test) { return {printable(test.name), verdict_of_findings(test)}; }

}  // namespace kbudget::detail
