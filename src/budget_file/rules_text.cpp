#include "budget_file/rules_text.hpp"

#include <algorithm>
#include <set>
#include <string_view>

#include "util/text.hpp"

namespace kbudget::detail {
namespace {

struct Edit {
  Excerpt old;
  std::string text;
};

bool was_recorded_by_format_one(const Rule& rule) {
  const auto totals = {"copies()",         "copies().cross_space()",
                       "fills()",          "fences()",
                       "fences().user()",  "kernels()",
                       "kernels().user()", R"(allocations().except(allocations().implied().matching("[Ss]cratch")))",
                       "regions()",        "marks()",
                       "mpi_calls()"};
  return rule.is_recorded_row ||
         (rule.comparison == Comparison::equal && std::count(totals.begin(), totals.end(), rule.query.text()) != 0);
}

// The whole line, if nothing else is on it.
Excerpt with_its_line(const std::string& text, Excerpt excerpt) {
  const std::size_t before = text.find_last_not_of(" \t", excerpt.begin - 1);
  const std::size_t after = std::min(text.find_first_not_of(" \t", excerpt.end), text.size());
  const auto is_break = [&](std::size_t at) { return at == text.size() || text[at] == '\n' || text[at] == '\r'; };
  if (!is_break(before) || !is_break(after)) return {excerpt.begin, after};
  return {before + 1, std::min(after + (text.compare(after, 2, "\r\n") == 0 ? 2 : 1), text.size())};
}

void edit_section(const BudgetDocument& document, const Section& section, bool is_replaced,
                  const std::set<std::string>& general_keys, std::vector<Edit>& edits) {
  const std::size_t first = edits.size();
  std::size_t kept = 0;
  for (const WrittenRule& written : section.rules) {
    const bool cancels = written.overrides && general_keys.count(written.rule.query.key()) != 0;
    // Whoever commented on a recorded rule has made it their own.
    const std::size_t next = document.text.find_first_not_of(" \t", written.whole.end);
    const bool has_comment = next != std::string::npos && (document.text[next] == '#' || document.text[next] == '/');
    if (is_replaced && !cancels && !has_comment && was_recorded_by_format_one(written.rule)) {
      edits.push_back({with_its_line(document.text, written.whole), ""});
      continue;
    }
    ++kept;
    if (cancels && document.version == 1) edits.push_back({{written.whole.begin, written.whole.begin}, "override "});
  }
  const Excerpt before_bracket{section.header.begin, document.text.find('[', section.header.begin)};
  const auto place = edits.begin() + static_cast<std::ptrdiff_t>(first);
  if (is_replaced) {
    edits.insert(place, {kept == 0 ? with_its_line(document.text, section.header) : before_bracket, ""});
  } else if (section.is_inherited && document.version == 1) {
    edits.insert(place, {before_bracket, "inherited "});
  }
}

}  // namespace

std::string rules_text(const BudgetDocument& document, const std::vector<Configuration>& updated) {
  std::vector<Edit> edits;
  if (document.version == 1) edits.push_back({document.sections[0].header, "kbudget 2"});
  std::set<std::string> general_keys;
  for (const WrittenRule& written : document.sections[0].rules) general_keys.insert(written.rule.query.key());
  for (auto section = document.sections.begin() + 1; section != document.sections.end(); ++section) {
    const auto is_its_run = [&](const Configuration& run) {
      return !section->ranks_in(run).empty() && configuration_named(section->conditions).value_or(run).tags == run.tags;
    };
    edit_section(document, *section, section->is_inherited && std::any_of(updated.begin(), updated.end(), is_its_run),
                 general_keys, edits);
  }
  std::string out;
  std::size_t copied = 0;
  for (const Edit& edit : edits) {
    out += std::string_view(document.text).substr(copied, std::max(edit.old.begin, copied) - copied);
    out += edit.text;
    copied = std::max(copied, edit.old.end);
  }
  return out + document.text.substr(copied, document.record_begin - copied);
}

}  // namespace kbudget::detail
