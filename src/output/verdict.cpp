#include "output/verdict.hpp"

#include <iostream>
#include <mutex>
#include <set>

#include "check/judge.hpp"
#include "kbudget/error.hpp"
#include "output/check_text.hpp"

namespace kbudget {

Verdict detail::check_ranks(const CountsSource& ranks, const std::vector<Budget>& budgets) {
  if (budgets.empty()) throw Error("a check needs at least one budget");
  std::vector<Rule> rules;
  std::string message;
  CheckResult of_files;
  for (const Budget& budget : budgets) {
    try {
      for (Rule& rule : budget.source().rules(ranks, of_files)) rules.push_back(std::move(rule));
    } catch (const Error& error) {
      message += std::string(error.what()) + "\n";
    }
  }
  CheckResult result = judge(ranks, rules);
  result.notes.insert(result.notes.end(), of_files.notes.begin(), of_files.notes.end());
  result.records = std::move(of_files.records);
  const bool holds = message.empty() && result.holds();
  if (!holds) {
    message += describe(result);
    message.pop_back();
  }
  return {holds, message, describe_notes(result), ranks.local().contains(0)};
}

Verdict detail::with_notes_shown(Verdict verdict, const char* file, int line) {
  static std::mutex mutex;
  static auto* const shown = new std::set<std::string>;
  if (!verdict || !verdict.is_first_rank_) return verdict;
  const std::scoped_lock lock(mutex);
  for (const std::string& note : verdict.notes()) {
    const std::string text = std::string(file) + ":" + std::to_string(line) + ": kbudget: note: " + note + "\n";
    if (shown->insert(text).second) std::cout << text << std::flush;
  }
  return verdict;
}

std::ostream& operator<<(std::ostream& out, const Verdict& verdict) {
  if (!verdict) return out << verdict.message();
  out << "all budgets hold";
  for (const std::string& note : verdict.notes()) out << "\nnote: " << note;
  return out;
}

Verdict check(const Counts& counts, const std::vector<Budget>& budgets) {
  return detail::check_ranks(detail::OneRank(counts, false), budgets);
}

}  // namespace kbudget
