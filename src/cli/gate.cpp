#include "cli/gate.hpp"

#include <algorithm>
#include <filesystem>
#include <iostream>
#include <set>

#include "budget_file/test_sections.hpp"
#include "cli/counted_run.hpp"
#include "kbudget/error.hpp"
#include "util/environment.hpp"
#include "util/files.hpp"
#include "util/text.hpp"

namespace kbudget::detail {
namespace {

Tags parse_tags(const std::vector<std::string>& arguments) {
  Tags tags;
  for (const std::string& argument : arguments) {
    const std::size_t sign = argument.find('=');
    if (sign == std::string::npos) throw Error("--tag takes KEY=VALUE, not " + quote(argument));
    if (!tags.emplace(argument.substr(0, sign), argument.substr(sign + 1)).second) {
      throw Error("the tag " + quote(argument.substr(0, sign)) + " is given twice");
    }
  }
  return checked_tags(tags);
}

BudgetDocument read_document(const std::string& path, bool update) {
  if (!update) return BudgetDocument::parse(read_budget_text(path), path);
  if (is_stream(path)) throw Error(printable(path) + " is no ordinary file, so it cannot be updated");
  require_writable(path);
  return BudgetDocument::parse_or_start(file_exists(path) ? read_budget_text(path) : "", path);
}

Gate gate_on_hazards(const GateOptions& options, bool mpi_calls) {
  if (options.update || options.accepts_hazards || options.per || options.ceilings || options.slack_percent)
    throw Error("--update and the options of a record need a budget file; name one after \"check\"");
  Gate gate{BudgetDocument::parse("kbudget 2\nhazards() == 0", options.name()),
            parse_tags(options.tags),
            {},
            false,
            options.suite,
            options.subset};
  gate.document.sections[0].rules[0].rule.origin.clear();
  // Without them, hazards() is refused on several ranks.
  gate.recording.mpi_calls = mpi_calls || has_mpi_wrappers();
  return gate;
}

}  // namespace

Gate Gate::parse(const GateOptions& options, bool mpi_calls) {
  if (!options.budget) return gate_on_hazards(options, mpi_calls);
  const std::string& path = *options.budget;
  // As from a shell variable that is not set.
  if (path.empty()) throw Error("the name of the budget file is empty");
  const Tags tags = parse_tags(options.tags);
  const bool update = options.update || is_switched_on("KBUDGET_UPDATE");
  // A variable that leaked into CI must not turn the gate off without a word.
  if (update && !options.update)
    std::cerr << "kbudget: KBUDGET_UPDATE is set, so " << printable(path) << " is recorded anew\n";
  Gate gate{read_document(path, update), tags, {}, update, options.suite, options.subset};
  gate.document.require_meaningful_rules();
  gate.must_be_suite |= gate.document.record.has_named_tests() ||
                        (gate.counts_cases() && has_section_on_test(gate.document) && tags.count("test") == 0);
  if (options.accepts_hazards && !update) throw Error("--accept-hazards needs --update");
  if (options.accepts_hazards || is_switched_on("KBUDGET_ACCEPT_HAZARDS")) gate.new_hazards = NewHazards::accept;
  const RecordOptions& was = gate.document.record.options;
  gate.recording = {options.per.value_or(was.per), options.ceilings.value_or(was.ceilings), mpi_calls || was.mpi_calls,
                    options.slack_percent.value_or(was.slack_percent)};
  const RecordOptions& now = gate.recording;
  if (!update && (now.per != was.per || now.ceilings != was.ceilings || now.slack_percent != was.slack_percent)) {
    throw Error(printable(path) +
                " was not recorded with this --per, --ceilings or --slack; pass --update to change that");
  }
  return gate;
}

bool Gate::may_take_as_suite() const {
  const auto is_inherited = [](const Section& it) { return it.is_inherited; };
  return must_be_suite || (document.record.tests.empty() &&
                           std::none_of(document.sections.begin(), document.sections.end(), is_inherited));
}

bool Gate::counts_cases() const { return must_be_suite || (may_take_as_suite() && !document.is_about_whole_programs); }

bool Gate::takes_as_suite(const Suite& reported, const std::vector<std::string>& command) const {
  const bool is_ctest = !command.empty() && std::filesystem::path(command[0]).filename() == "ctest";
  if (must_be_suite || !may_take_as_suite()) return must_be_suite;
  return document.is_about_whole_programs ? is_ctest && reported.launches > 1
                                          : is_ctest || reported.launches > 1 || reported.has_cases;
}

std::vector<std::string> Gate::step_names() const {
  std::set<std::string> names = {recording.per, document.record.options.per};
  for (const Section& section : document.sections) {
    for (const WrittenRule& written : section.rules) {
      if (const Filter* per = written.rule.query.find(FilterKind::per)) names.insert(per->texts[0]);
    }
  }
  names.erase("");
  return {names.begin(), names.end()};
}

}  // namespace kbudget::detail
