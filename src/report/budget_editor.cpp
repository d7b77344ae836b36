#include "report/budget_editor.hpp"

#include <algorithm>

#include "core/text.hpp"

namespace kbudget::detail {

BudgetEditor::BudgetEditor(const BudgetDocument& document)
    : document_(document), line_end_(contains(document.text, "\r\n") ? "\r\n" : "\n") {}

void BudgetEditor::set_limit(const WrittenRule& rule, std::int64_t limit) {
  changes_.push_back({rule.number, std::to_string(limit)});
}

void BudgetEditor::remove(const Section& section, const WrittenRule& rule) {
  changes_.push_back({with_its_line(rule.whole), ""});
  ++removed_[&section];
}

void BudgetEditor::add_condition(const Section& section, const Condition& condition) {
  const std::size_t bracket = section.header.end - 1;
  changes_.push_back({{bracket, bracket}, " " + condition.text()});
}

void BudgetEditor::add_rule(const Section& section, const std::string& rule) { added_[&section] += rule + line_end_; }

void BudgetEditor::add_rule_in_new_section(const std::string& conditions, const std::string& rule) {
  if (new_sections_.count(conditions) == 0) new_headers_.push_back(conditions);
  new_sections_[conditions] += rule + line_end_;
}

std::string BudgetEditor::text() const {
  const std::string& old = document_.text;
  std::vector<Change> changes = changes_;
  for (const auto& [section, count] : removed_) {
    if (count < section->rules.size() || added_.count(section) != 0 || section->conditions.empty()) continue;
    Excerpt header = with_its_line(section->header);
    if (ends_with(std::string_view(old).substr(0, header.begin), line_end_ + line_end_)) {
      header.begin -= line_end_.size();
    }
    changes.push_back({header, ""});
  }
  for (const auto& [section, lines] : added_) {
    const std::size_t last = section->rules.empty() ? section->header.end : section->rules.back().whole.end;
    const std::size_t limit = section == &document_.sections.back() ? old.size() : std::next(section)->header.begin;
    const std::size_t line_break = old.find_first_of("\r\n", last);
    const std::size_t place =
        line_break < limit ? line_break + (old.compare(line_break, 2, "\r\n") == 0 ? 2 : 1) : limit;
    changes.push_back({{place, place}, (line_break < limit ? "" : line_end_) + lines});
  }
  std::stable_sort(changes.begin(), changes.end(), [](const Change& a, const Change& b) {
    return std::tie(a.old.begin, a.old.end) < std::tie(b.old.begin, b.old.end);
  });
  std::string out;
  std::size_t copied = 0;
  for (const Change& change : changes) {
    if (change.old.begin > copied) out.append(old, copied, change.old.begin - copied);
    out += change.text;
    copied = std::max(copied, change.old.end);
  }
  out.append(old, copied);
  for (const std::string& conditions : new_headers_) {
    while (!ends_with(out, line_end_ + line_end_)) out += line_end_;
    out += "[" + conditions + "]" + line_end_ + new_sections_.at(conditions);
  }
  return out;
}

// The whole line, if nothing else is on it.
Excerpt BudgetEditor::with_its_line(Excerpt excerpt) const {
  const std::string& old = document_.text;
  const std::size_t before = old.find_last_not_of(" \t", excerpt.begin - 1);
  const std::size_t after = std::min(old.find_first_not_of(" \t", excerpt.end), old.size());
  const auto is_break = [&](std::size_t at) { return at == old.size() || old[at] == '\n' || old[at] == '\r'; };
  if (!is_break(before) || !is_break(after)) return {excerpt.begin, after};
  return {before + 1, std::min(after + (old.compare(after, 2, "\r\n") == 0 ? 2 : 1), old.size())};
}

}  // namespace kbudget::detail
