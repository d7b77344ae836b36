#include "compare/hazard_tally.hpp"

#include <map>

#include "util/text.hpp"

namespace kbudget::detail {
namespace {

// The set is sorted, so the last for a hazard has the most.
std::map<RowKey, std::int64_t> most_places(const std::set<std::pair<RowKey, std::int64_t>>& hazards) {
  std::map<RowKey, std::int64_t> most;
  for (const auto& [key, places] : hazards) most[key] = places;
  return most;
}

}  // namespace

void HazardTally::add(const Table& table, const Expectation& expected, const RowDifferences& differences,
                      const CompareOptions& options) {
  const bool shows_all =
      table.run.memory_tracking == MemoryTracking::on && options.fails != CompareOptions::Fails::if_above_totals;
  for (const auto& [key, row] : expected.rows) {
    if (shows_all && key.is_hazard() && !is_left_out(key, options.summary)) recorded_.emplace(key, row->amount.places);
  }
  for (const auto& [key, row] : differences.summary) {
    if (!key.is_hazard()) continue;
    seen_.emplace(key, row.amount.places);
    if (differences.failing.count(key) != 0) failing_.insert(key);
  }
}

void HazardTally::finish(const CountsSource& ranks, RecordResult& record, std::vector<Note>& notes) {
  ranks.merge(recorded_, seen_, failing_);
  const std::map<RowKey, std::int64_t> seen = most_places(seen_);
  record.refused_hazards = static_cast<std::int64_t>(failing_.size());
  record.accepted_hazards = static_cast<std::int64_t>(seen.size()) - record.refused_hazards;
  if (!failing_.empty()) notes.push_back({Note::Topic::refused_hazards});
  for (const auto& [key, places] : most_places(recorded_)) {
    const auto now = seen.find(key);
    if (now == seen.end()) {
      notes.push_back({Note::Topic::gone_hazard, {key.hazard_text(), ""}});
    } else if (now->second < places) {
      notes.push_back({Note::Topic::gone_hazard,
                       {key.hazard_text(), std::to_string(places - now->second) + " of " + count_of(places, "place")}});
    } else if (key.item == Item::any_hazard) {
      notes.push_back({Note::Topic::any_hazard, {key.label}});
    }
  }
}

}  // namespace kbudget::detail
