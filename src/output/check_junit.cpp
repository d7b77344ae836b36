#include "output/check_junit.hpp"

#include "output/check_text.hpp"
#include "util/text.hpp"

// All text that reaches this file is printable, so only the format's own marks need care.

namespace kbudget::detail {
namespace {

std::string xml(const std::string& text) { return with_references(text, "&<>\"'"); }

struct Cases {
  std::string class_name;
  std::string text{};
  std::int64_t tests = 0;
  std::int64_t failures = 0;
  std::int64_t errors = 0;

  // `element` is "failure", "error", "skipped", or "" for a pass.
  void add(const std::string& name, const std::string& element, const std::string& message,
           const std::string& details) {
    text += "    <testcase classname=\"" + class_name + "\" name=\"" + xml(name) + "\"";
    text += element.empty() ? "/>\n"
                            : "><" + element + " message=\"" + xml(message) + "\">" + xml(details) + "</" + element +
                                  "></testcase>\n";
    ++tests;
    failures += element == "failure" ? 1 : 0;
    errors += element == "error" ? 1 : 0;
  }

  [[nodiscard]] std::string totals() const {
    return " tests=\"" + std::to_string(tests) + "\" failures=\"" + std::to_string(failures) + "\" errors=\"" +
           std::to_string(errors) + "\">\n";
  }
};

template <class AnyStatus>
std::string element_for(AnyStatus status) {
  if (status == AnyStatus::holds) return "";
  return status == AnyStatus::unanswerable ? "error" : "failure";
}

Cases cases_of(const CheckResult& result, const std::string& budget_name) {
  Cases cases{xml(printable(result.test.empty() ? budget_name : result.test))};
  if (!result.faults.empty()) cases.add("the run", "error", headline(result), describe(result));
  if (result.is_unchecked() && !result.test.empty()) cases.add("the run", "skipped", headline(result), "");
  for (const RecordResult& record : result.records) {
    cases.add("the record", element_for(record.status), describe_finding(record, result.ranks),
              describe(record, result.ranks));
  }
  for (const RuleResult& rule : result.rules) {
    cases.add((rule.rule.origin.empty() ? "" : rule.rule.origin + ": ") + rule.rule.text(), element_for(rule.status),
              describe_finding(rule, result.ranks), describe(rule, result.ranks));
  }
  std::string notes;
  for (const std::string& note : describe_notes(result)) notes += "note: " + xml(note) + "\n";
  if (!notes.empty()) cases.text += "    <system-out>" + notes + "</system-out>\n";
  return cases;
}

}  // namespace

std::string to_junit(const CheckResults& results, const std::string& budget_name) {
  Cases all;
  for (const CheckResult& result : results) {
    const Cases cases = cases_of(result, budget_name);
    all.text += "  <testsuite name=\"" + cases.class_name + "\"" + cases.totals() + cases.text + "  </testsuite>\n";
    all.tests += cases.tests;
    all.failures += cases.failures;
    all.errors += cases.errors;
  }
  return "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<testsuites" + all.totals() + all.text + "</testsuites>\n";
}

}  // namespace kbudget::detail
