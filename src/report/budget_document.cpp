#include "report/budget_document.hpp"

#include <map>
#include <set>
#include <utility>

#include "core/text.hpp"
#include "kbudget/error.hpp"
#include "report/files.hpp"
#include "report/selector_parser.hpp"

namespace kbudget::detail {
namespace {

Excerpt read_version(Scanner& scanner) {
  const std::size_t start = scanner.position();
  if (lower_case(scanner.word()) != "kbudget" || scanner.at_line_end() || !scanner.sees_number()) {
    scanner.fail(start, "a budget file starts with the line \"kbudget 1\"");
  }
  const std::size_t position = scanner.position();
  const std::int64_t version = scanner.number(false);
  if (version > BudgetDocument::format_version) {
    scanner.fail(position, "format " + std::to_string(version) + " is newer than this kbudget reads; upgrade kbudget");
  }
  if (version < 1) scanner.fail(position, "there is no such format; write \"kbudget 1\"");
  return {start, scanner.last_end()};
}

Section read_header(Scanner& scanner) {
  Section section;
  section.header.begin = scanner.position();
  scanner.accept("[");
  for (bool more = true; more; more = !scanner.accept("]")) {
    if (scanner.at_line_end()) scanner.fail(scanner.last_end(), "expected \"]\" before the end of the line");
    section.conditions.push_back(Condition::parse(scanner));
    if (!scanner.accept(",")) scanner.accept(";");
  }
  section.header.end = scanner.last_end();
  return section;
}

Comparison read_comparison(Scanner& scanner) {
  if (scanner.accept("==")) return Comparison::equal;
  if (scanner.accept("<=")) return Comparison::at_most;
  if (scanner.accept(">=")) return Comparison::at_least;
  scanner.fail_expecting("==, <= or >= after the selector");
}

WrittenRule read_rule(Scanner& scanner, const std::string& name, const Section& section) {
  WrittenRule written;
  Rule& rule = written.rule;
  written.whole.begin = scanner.position();
  rule.origin = printable(name) + ":" + std::to_string(scanner.line_of(written.whole.begin));
  rule.query = parse_query(scanner);
  rule.comparison = read_comparison(scanner);
  written.number.begin = scanner.position();
  rule.limit = scanner.number(rule.query.measure() == Measure::bytes);
  written.number.end = scanner.last_end();
  while (scanner.accept(",") || scanner.accept(";")) continue;
  written.whole.end = scanner.last_end();
  if (written.whole.end == written.number.end && !scanner.at_line_end()) scanner.fail_expecting("the end of the line");
  for (const Condition& condition : section.conditions) {
    if (condition.key == "rank" && rule.query.reduction != Reduction::none) {
      scanner.fail(written.whole.begin, "mpi:: is about all ranks; move this rule to a section without \"rank\"");
    }
  }
  return written;
}

// The rules of one section that have one selector.
struct Claim {
  NumberSet ranks;
  std::set<std::pair<Comparison, std::int64_t>> limits;
  const Rule* first = nullptr;
};

// The ranks for which sections have a rule with this selector.
NumberSet claimed_ranks(const std::map<const Section*, Claim>& claims) {
  NumberSet claimed;
  for (auto it = claims.begin(); it != claims.end(); ++it) {
    const Claim& claim = it->second;
    const bool overlaps = !claim.ranks.shared_with(claimed).empty();
    for (auto earlier = claims.begin(); overlaps && earlier != it; ++earlier) {
      const Claim& other = earlier->second;
      if (other.limits == claim.limits || other.ranks.shared_with(claim.ranks).empty()) continue;
      throw Error(claim.first->origin + ": " + claim.first->text() + " disagrees with " + other.first->text() + " at " +
                  other.first->origin + ", and both sections apply; narrow one of them");
    }
    claimed.add(claim.ranks);
  }
  return claimed;
}

}  // namespace

NumberSet Section::ranks_in(const Configuration& configuration) const {
  NumberSet ranks(0, configuration.ranks - 1);
  for (const Condition& condition : conditions) ranks = ranks.shared_with(condition.ranks_in(configuration));
  return ranks;
}

BudgetDocument BudgetDocument::parse(std::string text, std::string name) {
  BudgetDocument document{std::move(name), std::move(text), {}};
  Scanner scanner(document.text, document.name);
  document.sections.push_back({{}, read_version(scanner), {}});
  while (!scanner.at_end()) {
    if (scanner.sees("[")) {
      document.sections.push_back(read_header(scanner));
    } else {
      document.sections.back().rules.push_back(read_rule(scanner, document.name, document.sections.back()));
    }
  }
  return document;
}

std::vector<RuleInForce> BudgetDocument::in_force(const Configuration& configuration) const {
  std::vector<RuleInForce> found;
  std::map<std::string, std::map<const Section*, Claim>> claims;
  for (const Section& section : sections) {
    const NumberSet ranks = section.ranks_in(configuration);
    if (ranks.empty()) continue;
    for (const WrittenRule& written : section.rules) {
      found.push_back({&section, &written, written.rule});
      found.back().rule.ranks = ranks;
      if (section.conditions.empty()) continue;
      Claim& claim =
          claims[written.rule.query.key()].try_emplace(&section, Claim{ranks, {}, &written.rule}).first->second;
      claim.limits.emplace(written.rule.comparison, written.rule.limit);
    }
  }
  std::map<std::string, NumberSet> overridden;
  for (const auto& [key, by_section] : claims) overridden[key] = claimed_ranks(by_section);
  std::vector<RuleInForce> kept;
  for (RuleInForce& entry : found) {
    if (entry.section->conditions.empty()) {
      const NumberSet left = NumberSet(0, configuration.ranks - 1).without(overridden[entry.rule.query.key()]);
      if (left.empty()) continue;
      entry.rule.ranks = left;
    }
    kept.push_back(std::move(entry));
  }
  return kept;
}

std::vector<Rule> BudgetDocument::rules(const Configuration& configuration) const {
  std::vector<Rule> found;
  NumberSet unruled(0, configuration.ranks - 1);
  for (RuleInForce& entry : in_force(configuration)) {
    unruled = unruled.without(entry.rule.ranks.value_or(unruled));
    found.push_back(std::move(entry.rule));
  }
  if (!unruled.empty()) {
    throw Error(printable(name) + " has no rule for [" + printable(configuration.conditions()) +
                (found.empty() ? "" : " rank=" + unruled.list()) +
                "]; record some with --update, or KBUDGET_UPDATE=1 in a unit test");
  }
  return found;
}

std::string read_budget_text(const std::string& path) {
  if (!file_exists(path)) {
    throw Error(printable(path) + ": no such budget file; record it with --update, or KBUDGET_UPDATE=1 in a unit test");
  }
  return read_file(path, BudgetDocument::max_bytes);
}

}  // namespace kbudget::detail
