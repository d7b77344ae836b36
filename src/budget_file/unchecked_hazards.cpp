#include "budget_file/unchecked_hazards.hpp"

#include <algorithm>

#include "query/matcher.hpp"
#include "query/query_result.hpp"
#include "util/text.hpp"

namespace kbudget::detail {

void UncheckedHazards::add(const NumberSet& alike, const Table& table, const std::vector<Rule>& rules,
                           const std::vector<Query>* ignored, bool were_recorded) {
  const MemoryTracking tracking = table.run.memory_tracking;
  if (ignored != nullptr && tracking != MemoryTracking::on &&
      (were_recorded || tracking != MemoryTracking::no_simulated_gpu))
    why_untracked_.insert(problem_with_tracking({SelectorKind::hazards}, tracking));
  if (tracking == MemoryTracking::no_simulated_gpu) return;
  const auto is_on_hazards = [](const Rule& rule) { return rule.query.subject == SelectorKind::hazards; };
  if (tracking == MemoryTracking::on && table.run.missed_mpi_calls &&
      (ignored != nullptr || std::any_of(rules.begin(), rules.end(), is_on_hazards))) {
    why_untracked_.insert(problem_with_tracking({SelectorKind::hazards}, MemoryTracking::without_mpi_calls));
  }
  Matcher matcher(table);
  for (const Cell& cell : matcher.cells({SelectorKind::hazards})) {
    const auto selects = [&](const Query& query) { return matcher.selects(query, cell.row); };
    const auto limits = [&](const Rule& rule) {
      return rule.comparison != Comparison::at_least && rule.applies_to(alike.front()) && selects(rule.query);
    };
    const bool is_recorded = ignored != nullptr && std::none_of(ignored->begin(), ignored->end(), selects);
    if (!is_recorded && std::none_of(rules.begin(), rules.end(), limits))
      count_by_first_rank_[alike.front()] += cell.value * alike.size();
  }
}

void UncheckedHazards::finish(const CountsSource& ranks, std::vector<Note>& notes) {
  ranks.merge(count_by_first_rank_, why_untracked_);
  std::int64_t count = 0;
  for (const auto& [rank, of_rank] : count_by_first_rank_) count += of_rank;
  if (count > 0) notes.push_back({Note::Topic::unchecked_hazards, {count_of(count, "hazard")}});
  for (const std::string& why : why_untracked_) notes.push_back({Note::Topic::untracked_hazards, {why}});
}

}  // namespace kbudget::detail
