#include "budget_file/rules_text.hpp"

#include <algorithm>
#include <set>

#include "budget_file/version_one.hpp"

namespace kbudget::detail {
namespace {

// The whole line, if nothing else is on it.
Excerpt with_its_line(const std::string& text, Excerpt excerpt) {
  const std::size_t before = text.find_last_not_of(" \t", excerpt.begin - 1);
  const std::size_t after = std::min(text.find_first_not_of(" \t", excerpt.end), text.size());
  const auto is_break = [&](std::size_t at) { return at == text.size() || text[at] == '\n' || text[at] == '\r'; };
  if (!is_break(before) || !is_break(after)) return {excerpt.begin, after};
  return {before + 1, std::min(after + (text.compare(after, 2, "\r\n") == 0 ? 2 : 1), text.size())};
}

void drop_inherited_rules(const BudgetDocument& document, const Section& section,
                          const std::set<std::string>& general_keys, std::vector<TextEdit>& edits) {
  const std::size_t first = edits.size();
  for (const WrittenRule& written : section.rules) {
    const bool cancels = written.overrides && general_keys.count(written.rule.query.key()) != 0;
    // Whoever commented on a recorded rule has made it their own.
    const std::size_t next = document.text.find_first_not_of(" \t", written.whole.end);
    const bool has_comment = next != std::string::npos && (document.text[next] == '#' || document.text[next] == '/');
    const bool was_recorded = has_form_of_recorded_row(written.rule) || has_form_of_recorded_total(written.rule);
    if (was_recorded && !cancels && !has_comment) edits.push_back({with_its_line(document.text, written.whole), ""});
  }
  const Excerpt keyword{section.header.begin, document.text.find('[', section.header.begin)};
  const bool keeps_none = edits.size() - first == section.rules.size();
  edits.insert(edits.begin() + static_cast<std::ptrdiff_t>(first),
               {keeps_none ? with_its_line(document.text, section.header) : keyword, ""});
}

}  // namespace

std::string edited(std::string_view text, const std::vector<TextEdit>& edits) {
  std::string out;
  std::size_t copied = 0;
  for (const TextEdit& edit : edits) {
    out += text.substr(copied, std::max(edit.old.begin, copied) - copied);
    out += edit.text;
    copied = std::max(copied, edit.old.end);
  }
  return out.append(text.substr(std::min(copied, text.size())));
}

std::string rules_text(const BudgetDocument& document, const std::vector<Configuration>& updated) {
  std::vector<TextEdit> edits = {
      {document.sections[0].header, "kbudget " + std::to_string(BudgetDocument::format_version)}};
  const std::set<std::string> general_keys = document.sections[0].selector_keys();
  for (const Section& section : document.sections) {
    const auto is_its_run = [&](const Configuration& run) {
      return !section.ranks_in(run).empty() && configuration_named(section.conditions).value_or(run).tags == run.tags;
    };
    if (section.is_inherited && std::any_of(updated.begin(), updated.end(), is_its_run))
      drop_inherited_rules(document, section, general_keys, edits);
  }
  return edited(std::string_view(document.text).substr(0, document.record_begin), edits);
}

}  // namespace kbudget::detail
