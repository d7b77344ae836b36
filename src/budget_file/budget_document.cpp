#include "budget_file/budget_document.hpp"

#include <algorithm>
#include <iterator>
#include <map>
#include <set>
#include <utility>

#include "budget_file/record_reader.hpp"
#include "budget_file/version_one.hpp"
#include "kbudget/error.hpp"
#include "query/contradiction.hpp"
#include "query/selector_parser.hpp"
#include "util/files.hpp"
#include "util/text.hpp"

namespace kbudget::detail {
namespace {

bool accept_name_before_version(Scanner& scanner) {
  return lower_case(scanner.word()) == "kbudget" && !scanner.at_line_end() && scanner.sees_number();
}

std::int64_t read_version(Scanner& scanner, BudgetDocument& document) {
  const std::size_t start = scanner.position();
  if (!accept_name_before_version(scanner))
    scanner.fail(start, R"(a budget file starts with its version; write the line "kbudget 2" above your rules)");
  const std::size_t position = scanner.position();
  const std::int64_t version = scanner.number(false);
  if (version > BudgetDocument::format_version)
    scanner.fail(position, "format " + std::to_string(version) + " is newer than this kbudget reads; upgrade kbudget");
  if (version < 1) scanner.fail(position, "there is no such format; write \"kbudget 2\"");
  document.sections.push_back({{}, {start, scanner.last_end()}, {}});
  return version;
}

// What is left of a file that was cut off could pass, so version 3 marks its end.
void read_end(Scanner& scanner, std::int64_t version) {
  if (!scanner.accept("end") && version >= 3) {
    scanner.fail(
        scanner.last_end(),
        "the file lacks its last line \"end\", so it may be cut off; restore it, or add that line if it is whole");
  }
  if (!scanner.at_end()) scanner.fail(scanner.position(), "the file has ended; move your rules above the record");
}

Section read_header(Scanner& scanner) {
  Section section;
  section.header.begin = scanner.position();
  section.origin = scanner.place_of(section.header.begin);
  const bool is_marked = scanner.accept("inherited");
  section.conditions = read_conditions(scanner);
  section.header.end = scanner.last_end();
  section.is_inherited = is_marked && configuration_named(section.conditions);
  const std::string contradiction = find_contradiction(section.conditions);
  if (!contradiction.empty()) scanner.fail(section.header.begin, "this section can never apply: " + contradiction);
  return section;
}

void read_ignored(Scanner& scanner, BudgetDocument& document) {
  const std::size_t start = scanner.position();
  if (document.sections.size() > 1)
    scanner.fail(start, "what is ignored is so everywhere; move this above the first section");
  if (!scanner.accept("tests")) {
    const Query& query = document.ignored.emplace_back(parse_query(scanner));
    if (!query.is_plain_sum()) scanner.fail(start, "ignore takes a selector of events, without .per() or mpi::");
    if (const std::string why = find_contradiction(query); !why.empty()) scanner.fail(start, why);
    return;
  }
  const std::string pattern = scanner.expect_text("a regular expression");
  try {
    document.ignored_tests.emplace_back(pattern);
  } catch (const Error& error) {
    scanner.fail(start, error.what());
  }
}

Comparison read_comparison(Scanner& scanner) {
  for (const auto& [comparison, sign] : comparisons) {
    if (scanner.accept(sign)) return comparison;
  }
  scanner.fail_expecting("==, <= or >= after the selector");
}

WrittenRule read_rule(Scanner& scanner, const Section& section) {
  WrittenRule written;
  Rule& rule = written.rule;
  written.whole.begin = scanner.position();
  rule.origin = scanner.place_of(written.whole.begin);
  written.overrides = scanner.accept("override") && !section.conditions.empty();
  rule.query = parse_query(scanner);
  rule.comparison = read_comparison(scanner);
  rule.limit = scanner.number(rule.query.measure() == Measure::bytes);
  const std::size_t number_end = scanner.last_end();
  while (scanner.accept(",") || scanner.accept(";")) continue;
  written.whole.end = scanner.last_end();
  if (written.whole.end == number_end && !scanner.at_line_end()) scanner.fail_expecting("the end of the line");
  rule.is_as_observed = section.is_inherited && has_form_of_recorded_row(rule);
  for (const Condition& condition : section.conditions) {
    rule.names_its_ranks |= condition.key == "rank";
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

std::set<std::string> Section::selector_keys() const {
  std::set<std::string> keys;
  for (const WrittenRule& written : rules) keys.insert(written.rule.query.key());
  return keys;
}

BudgetDocument BudgetDocument::parse_as_written(std::string text, std::string name) {
  BudgetDocument document{std::move(name), std::move(text)};
  Scanner scanner(document.text, document.name);
  if (const std::size_t marker = document.text.find("\n<<<<<<< "); marker != std::string::npos) {
    scanner.fail(marker + 1,
                 "this is a merge conflict; resolve it, and inside the record just keep either side and run --update");
  }
  document.version = read_version(scanner, document);
  for (document.record_begin = scanner.position(); !scanner.at_end() && !scanner.sees("end");
       document.record_begin = scanner.position()) {
    if (scanner.accept("record")) {
      document.record = read_record(scanner);
      break;
    }
    if (scanner.sees("[") || scanner.sees("inherited")) {
      document.sections.push_back(read_header(scanner));
    } else if (scanner.accept("ignore")) {
      read_ignored(scanner, document);
    } else {
      document.sections.back().rules.push_back(read_rule(scanner, document.sections.back()));
    }
  }
  read_end(scanner, document.version);
  for (auto it = scanner.comments().lower_bound(document.record_begin); it != scanner.comments().end(); ++it) {
    document.comments_in_record.emplace_back(it->second);
  }
  return document;
}

BudgetDocument BudgetDocument::parse(std::string text, std::string name) {
  BudgetDocument document = parse_as_written(std::move(text), std::move(name));
  if (document.version == 1) return converted_from_version_one(document);
  return document;
}

BudgetDocument BudgetDocument::parse_or_start(std::string text, std::string name) {
  if (Scanner(text, name).at_end()) {
    text.erase(text.find_last_not_of(" \t\r\n") + 1);
    text = "kbudget 2\n" + text;
  }
  return parse(std::move(text), std::move(name));
}

std::vector<Rule> BudgetDocument::rules_in_force(const Configuration& run, bool with_inherited) const {
  std::vector<Rule> in_sections;
  std::map<std::string, std::map<const Section*, Claim>> claims;
  for (auto section = sections.begin() + 1; section != sections.end(); ++section) {
    const NumberSet ranks = section->ranks_in(run);
    if (ranks.empty() || (section->is_inherited && !with_inherited)) continue;
    for (const WrittenRule& written : section->rules) {
      in_sections.push_back(written.rule);
      in_sections.back().ranks = ranks;
      if (!written.overrides) continue;
      Claim& claim =
          claims[written.rule.query.key()].try_emplace(&*section, Claim{ranks, {}, &written.rule}).first->second;
      claim.limits.emplace(written.rule.comparison, written.rule.limit);
    }
  }
  std::map<std::string, NumberSet> overridden;
  for (const auto& [key, by_section] : claims) overridden[key] = claimed_ranks(by_section);
  std::vector<Rule> found;
  for (const WrittenRule& written : sections[0].rules) {
    const NumberSet left = NumberSet(0, run.ranks - 1).without(overridden[written.rule.query.key()]);
    if (!left.empty()) found.emplace_back(written.rule).ranks = left;
  }
  std::move(in_sections.begin(), in_sections.end(), std::back_inserter(found));
  return found;
}

std::vector<Rule> BudgetDocument::rules(const Configuration& run) const {
  std::vector<Rule> found = rules_in_force(run, true);
  NumberSet unruled(0, run.ranks - 1);
  for (const Rule& rule : found) unruled = unruled.without(rule.ranks.value_or(unruled));
  if (!unruled.empty()) {
    throw Error(printable(name) + " has no rule for [" + printable(run.conditions()) +
                (found.empty() ? "" : " rank=" + unruled.list()) +
                "]; record some with --update, or KBUDGET_UPDATE=1 in a unit test");
  }
  return found;
}

bool BudgetDocument::has_inherited_record_of(const Configuration& run) const {
  return std::any_of(sections.begin(), sections.end(),
                     [&](const Section& it) { return it.is_inherited && !it.ranks_in(run).empty(); });
}

bool BudgetDocument::ignores_test(const std::string& test) const {
  return std::any_of(ignored_tests.begin(), ignored_tests.end(), [&](const Pattern& it) { return it.found_in(test); });
}

void BudgetDocument::require_meaningful_rules() const {
  for (const Section& section : sections) {
    for (const auto& written : section.rules) {
      const std::string contradiction = written.rule.is_as_observed ? "" : find_contradiction(written.rule.query);
      if (!contradiction.empty()) throw Error(written.rule.origin + ": " + written.rule.text() + ": " + contradiction);
    }
  }
}

bool starts_as_budget_file(std::string_view text) try {
  Scanner scanner(text, "");
  return accept_name_before_version(scanner);
} catch (const Error&) {
  return false;
}

std::string read_budget_text(const std::string& path) {
  if (!file_exists(path)) {
    throw Error(printable(path) + ": no such budget file; record it with --update, or KBUDGET_UPDATE=1 in a unit test");
  }
  return read_file(path, BudgetDocument::max_bytes);
}

}  // namespace kbudget::detail
