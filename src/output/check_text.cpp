#include "output/check_text.hpp"

#include <algorithm>
#include <map>
#include <set>
#include <vector>

#include "output/change_text.hpp"
#include "output/explanation_text.hpp"
#include "output/note_text.hpp"
#include "util/text.hpp"

namespace kbudget::detail {
namespace {

using Status = RuleResult::Status;

std::string describe_reasons(const RanksByReason& reasons, std::int64_t ranks, const std::string& separator) {
  constexpr std::size_t most_reasons = 5;
  std::vector<std::string> parts;
  for (const auto& [reason, where] : reasons) {
    if (parts.size() == most_reasons) {
      parts.push_back("and " + std::to_string(reasons.size() - most_reasons) + " more");
      break;
    }
    parts.push_back((ranks > 1 && !where.empty() ? where.describe("rank") + ": " : "") + printable(reason));
  }
  return join(parts, separator);
}

std::string describe_count(const Rule& rule, const CountRange& range) {
  std::string text = range.text();
  std::int64_t change = 0;
  if (rule.comparison != Comparison::equal || range.low != range.high ||
      __builtin_sub_overflow(range.low, rule.limit, &change)) {
    return text;
  }
  if (change < 0) return text + " (down by " + std::to_string(change).substr(1) + ")";
  return rule.origin.empty() ? text : text + " (" + format_change(change) + ")";
}

std::string describe_miss(const RuleResult& result, std::int64_t ranks) {
  constexpr std::size_t most_groups = 4;
  const Rule& rule = result.rule;
  const bool reduced = rule.query.reduction != Reduction::none;
  std::vector<std::string> parts;
  NumberSet unlisted;
  for (const auto& [range, where] : result.culprits()) {
    if (parts.size() == most_groups) {
      unlisted.add(where);
    } else {
      parts.push_back((reduced ? range.text() : describe_count(rule, range)) +
                      (ranks > 1 ? " on " + where.describe("rank") : ""));
    }
  }
  if (!unlisted.empty()) parts.push_back("other numbers on " + unlisted.describe("rank"));
  if (reduced) {
    return "counted " + describe_count(rule, result.counted.value_or(CountRange())) +
           (ranks > 1 ? ": " + join(parts, "; ") : "");
  }
  NumberSet holding;
  for (const auto& [range, where] : result.by_count) {
    if (rule.allows(range)) holding.add(where);
  }
  return "counted " + join(parts, "; ") +
         (holding.empty() ? "" : " (" + holding.describe("rank") + (holding.size() == 1 ? " holds)" : " hold)"));
}

}  // namespace

std::string describe_test(const std::string& name, std::int64_t ranks) {
  return "test " + quote(name) + (ranks > 1 ? " on " + count_of(ranks, "rank") : "");
}

std::string describe_finding(const RuleResult& result, std::int64_t ranks) {
  switch (result.status) {
    case Status::unanswerable: return describe_reasons(result.problems, ranks, "; ");
    case Status::missed: return result.unknown_name.empty() ? describe_miss(result, ranks) : result.unknown_name;
    case Status::holds: break;
  }
  return result.counted ? "counted " + result.counted->text() : "only other ranks had a visit";
}

std::string describe(const RuleResult& result, std::int64_t ranks) {
  const Rule& rule = result.rule;
  std::string out =
      (rule.origin.empty() ? "" : rule.origin + ": ") + rule.text() + ": " + describe_finding(result, ranks) + "\n";
  for (const auto& [rank, explanation] : result.explanations) {
    const std::string lines = describe(explanation, rule.query);
    if (result.culprits().size() > 1 && !lines.empty()) out += "  rank " + std::to_string(rank) + ":\n";
    out += lines;
  }
  return out;
}

std::string describe_finding(const RecordResult& record, std::int64_t ranks) {
  switch (record.status) {
    case RecordResult::Status::changed:
      return count_of(static_cast<std::int64_t>(record.changes.size()), "change") + " from the record" +
             (record.refused_hazards > 0
                  ? ", with " + count_of(record.refused_hazards, "hazard") + " that it does not accept"
                  : "");
    case RecordResult::Status::unanswerable: return describe_reasons(record.problems, ranks, "; ");
    case RecordResult::Status::not_recorded:
      return "this test has no record; add it with --update, or KBUDGET_UPDATE=1";
    case RecordResult::Status::not_reported:
      return "this test is recorded, but did not report; pass --subset if that is meant, or remove it with --update";
    case RecordResult::Status::holds: break;
  }
  return "the record holds";
}

std::string describe(const RecordResult& record, std::int64_t ranks) {
  if (record.status == RecordResult::Status::changed) return describe(record.changes, ranks);
  return record.origin + ": " + describe_finding(record, ranks) + "\n";
}

namespace {

std::string describe_failures(const CheckResult& result) {
  std::string out;
  if (!result.faults.empty()) {
    out = "the counts cannot be trusted: " + describe_reasons(result.faults, result.ranks, "\n") + "\n";
  }
  for (const RecordResult& record : result.records) {
    if (record.status != RecordResult::Status::holds) out += describe(record, result.ranks);
  }
  constexpr std::int64_t most_rules = 200;
  std::int64_t failures = 0;
  for (const RuleResult& rule : result.rules) {
    if (rule.status != Status::holds && ++failures <= most_rules) out += describe(rule, result.ranks);
  }
  if (failures > most_rules) out += "... and " + count_of(failures - most_rules, "more budget") + "\n";
  return out;
}

bool is_suite(const CheckResults& results) { return results.size() != 1 || !results[0].test.empty(); }

// A record has a budget for each of its rows.
std::int64_t count_budgets(const CheckResult& result) {
  auto budgets = static_cast<std::int64_t>(result.rules.size());
  for (const RecordResult& record : result.records) budgets += record.rows;
  return budgets;
}

std::string budgets_hold(std::int64_t budgets) {
  return count_of(budgets, "budget") + (budgets == 1 ? " holds" : " hold");
}

// What a pass must not be taken for. It follows the headline, since many read nothing else.
std::string reservations(const CheckResult* first, const CheckResult* last) {
  std::int64_t accepted = 0;
  std::set<Note::Topic> topics;
  for (const CheckResult* result = first; result != last; ++result) {
    for (const RecordResult& record : result->records) accepted += record.accepted_hazards;
    for (const Note& note : result->notes) topics.insert(note.topic);
  }
  std::string out = accepted > 0 ? ", with " + count_of(accepted, "accepted hazard") : "";
  if (topics.count(Note::Topic::unchecked_hazards) != 0) out += "; the run has hazards that were not checked";
  if (topics.count(Note::Topic::untracked_hazards) != 0) out += "; not all hazards could be seen";
  if (topics.count(Note::Topic::ignored_tests) != 0) out += "; some tests are ignored";
  return topics.count(Note::Topic::subset) != 0 ? out + "; some recorded tests did not run" : out;
}

}  // namespace

std::string describe(const CheckResult& result) {
  std::string out = describe_failures(result);
  for (const std::string& note : describe_notes(result)) out += "note: " + note + "\n";
  return out;
}

std::vector<std::string> describe_notes(const CheckResult& result) {
  constexpr std::int64_t most_of_a_topic = 20;
  std::map<Note::Topic, std::int64_t> seen;
  std::vector<std::string> lines;
  for (const Note& note : result.notes) {
    // Those about a file are as many as its lines, but each rank may have open regions of its own.
    const std::int64_t number = note.ranks.empty() ? 0 : ++seen[note.topic];
    if (number <= most_of_a_topic) lines.push_back(describe(note, result.ranks));
    if (number == most_of_a_topic + 1) lines.emplace_back("there is more like this on other ranks");
  }
  return lines;
}

std::string headline(const CheckResult& result) {
  if (!result.faults.empty()) return "nothing trustworthy was measured";
  if (result.is_unchecked()) return "nothing was checked";
  if (result.holds()) return budgets_hold(count_budgets(result)) + reservations(&result, &result + 1);
  std::vector<std::string> parts;
  for (const RecordResult& record : result.records) {
    if (record.status == RecordResult::Status::holds) continue;
    parts.push_back(record.status == RecordResult::Status::changed ? describe_finding(record, result.ranks)
                                                                   : "the record could not be checked");
  }
  const std::string of_all = " of " + count_of(static_cast<std::int64_t>(result.rules.size()), "budget");
  if (const std::int64_t missed = result.count(Status::missed); missed > 0)
    parts.push_back(std::to_string(missed) + of_all + " missed");
  if (const std::int64_t unanswerable = result.count(Status::unanswerable); unanswerable > 0)
    parts.push_back(std::to_string(unanswerable) + of_all + " could not be checked");
  return join(parts, "; ");
}

std::string describe_shared_notes(const TestsByNote& tests_by_note) {
  std::string out;
  for (const auto& [note, tests] : tests_by_note) {
    const std::string others = tests.size() > 1 ? " and " + std::to_string(tests.size() - 1) + " more" : "";
    out += tests[0].empty() ? "note: " : "note: test " + quote(tests[0]) + others + ": ";
    out += note + "\n";
  }
  return out;
}

std::string describe(const CheckResults& results) {
  if (!is_suite(results)) return describe(results[0]);
  std::string out;
  TestsByNote tests_by_note;
  for (const CheckResult& result : results) {
    if (!result.holds() && !result.test.empty()) out += describe_test(result.test, result.ranks) + "\n";
    for (const std::string& line : split(describe_failures(result), '\n'))
      out += (result.test.empty() ? "" : "  ") + line + "\n";
    for (const std::string& note : describe_notes(result)) tests_by_note[note].push_back(result.test);
  }
  return out + describe_shared_notes(tests_by_note);
}

std::string headline(const CheckResults& results) {
  if (!is_suite(results)) return headline(results[0]);
  std::int64_t tests = 0;
  std::int64_t unchecked = 0;
  std::int64_t failed = 0;
  std::int64_t budgets = 0;
  std::string of_suite;
  for (const CheckResult& result : results) {
    if (result.test.empty() && !result.holds())
      of_suite = result.faults.empty() ? headline(result) + "; " : "the run cannot be trusted; ";
    if (!result.test.empty()) ++(result.is_unchecked() ? unchecked : tests);
    failed += result.test.empty() || result.holds() ? 0 : 1;
    budgets += count_budgets(result);
  }
  if (failed > 0) return of_suite + std::to_string(failed) + " of " + count_of(tests + unchecked, "test") + " failed";
  return of_suite + budgets_hold(budgets) + " in " + count_of(tests, "test") +
         reservations(results.data(), results.data() + results.size()) +
         (unchecked > 0 ? "; " + count_of(unchecked, "test") + " went unchecked" : "");
}

}  // namespace kbudget::detail
