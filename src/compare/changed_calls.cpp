#include "compare/changed_calls.hpp"

#include <algorithm>
#include <iterator>
#include <map>
#include <numeric>
#include <tuple>

#include "compare/alignment.hpp"

namespace kbudget::detail {
namespace {

struct Call {
  const RowKey* row;
  CallCount origin;
  const Amount* recorded = nullptr;  ///< For an old one.
  CallPlace line{};                  ///< For a new one.
};

struct OldAndNew {
  std::vector<Call> old_calls;
  std::vector<Call> new_calls;
};

bool is_call(const RowKey& row) { return row.traits().role == ItemRole::call && !row.is_size; }

// Visits the calls whose keys have this path.
template <class Rows, class Visit>
void for_each_in(const RowKey& first_of_path, MapCursor<Rows>& rows, const Visit& visit) {
  for (auto it = rows.lower_bound(first_of_path); it != rows.end() && it->first.path == first_of_path.path; ++it) {
    if (is_call(it->first)) visit(it->first, it->second);
  }
}

// Functions that only one side has may be the same one renamed or split, so they go together.
std::vector<OldAndNew> by_function(OldAndNew all) {
  std::map<std::string, OldAndNew> functions;
  for (Call& call : all.old_calls) functions[short_name(call.origin.function)].old_calls.push_back(std::move(call));
  for (Call& call : all.new_calls) functions[short_name(call.origin.function)].new_calls.push_back(std::move(call));
  std::vector<OldAndNew> groups(1);
  for (auto& [name, calls] : functions) {
    for (std::vector<Call>* side : {&calls.old_calls, &calls.new_calls}) {
      std::stable_sort(side->begin(), side->end(), [](const Call& a, const Call& b) {
        return std::tie(a.origin.function, a.origin.order) < std::tie(b.origin.function, b.origin.order);
      });
    }
    OldAndNew& group = calls.old_calls.empty() || calls.new_calls.empty() ? groups[0] : groups.emplace_back();
    std::move(calls.old_calls.begin(), calls.old_calls.end(), std::back_inserter(group.old_calls));
    std::move(calls.new_calls.begin(), calls.new_calls.end(), std::back_inserter(group.new_calls));
  }
  return groups;
}

// Aligning costs the product of the sizes, so a very long function is taken row by row.
std::vector<OldAndNew> in_alignable_parts(OldAndNew calls) {
  constexpr std::size_t most_pairs = 1'000'000;
  std::vector<OldAndNew> parts;
  if (calls.old_calls.size() * calls.new_calls.size() <= most_pairs) {
    parts.push_back(std::move(calls));
    return parts;
  }
  std::map<RowKey, OldAndNew> by_row;
  for (Call& call : calls.old_calls) by_row[*call.row].old_calls.push_back(std::move(call));
  for (Call& call : calls.new_calls) by_row[*call.row].new_calls.push_back(std::move(call));
  parts.reserve(by_row.size());
  for (auto& [row, part] : by_row) parts.push_back(std::move(part));
  return parts;
}

// Calls that stand in different sections of a record have no order among them.
std::vector<Partners> pair_leftovers(const std::vector<Partners>& aligned, const OldAndNew& calls) {
  std::multimap<RowKey, std::size_t> gone;
  for (const auto& [i, j] : aligned) {
    if (i && !j) gone.emplace(*calls.old_calls[*i].row, *i);
  }
  std::vector<Partners> partners;
  for (Partners pair : aligned) {
    if (!pair.second) continue;
    const RowKey& row = *calls.new_calls[*pair.second].row;
    if (const auto past = gone.lower_bound(row); !pair.first && past != gone.end() && past->first == row) {
      pair.first = gone.extract(past).mapped();
    }
    partners.push_back(pair);
  }
  for (const auto& [row, i] : gone) partners.emplace_back(i, std::nullopt);
  return partners;
}

void add_unpaired(const OldAndNew& calls, RowCursors& rows, const StepCounts& steps,
                  std::map<RowKey, std::vector<PlacedChange>>& found) {
  const auto change_between = [&](const Call& before, std::int64_t now) {
    return now - steps.expected_part(before.origin.count, *before.recorded, now);
  };
  const auto likeness = [&](std::size_t i, std::size_t j) {
    if (!(*calls.old_calls[i].row == *calls.new_calls[j].row)) return 0;
    const Call& before = calls.old_calls[i];
    const std::int64_t now = calls.new_calls[j].origin.count;
    if (change_between(before, now) != 0) return 10;
    // With another number of steps several may fit, and the nearest is the likeliest.
    const std::int64_t distance = std::abs(now - steps.expected_part(before.origin.count, *before.recorded, 0));
    return 30 - static_cast<int>(std::min<std::int64_t>(distance, 5));
  };
  for (const auto& [i, j] : pair_leftovers(align(calls.old_calls.size(), calls.new_calls.size(), likeness), calls)) {
    const Call& call = j ? calls.new_calls[*j] : calls.old_calls[i.value_or(0)];
    const std::int64_t now = j ? call.origin.count : 0;
    const std::int64_t by = i ? change_between(calls.old_calls[*i], now) : now;
    if (by == 0 || rows.failing.find(*call.row) == nullptr) continue;
    std::vector<PlacedChange>& changes = found[*call.row];
    changes.push_back({call.row, call.line, call.origin.function, by, !i});
    // Of like calls that follow each other, any may be the new one.
    for (std::size_t end = i ? 0 : j.value_or(0); end > 0; --end) {
      const Call& like = calls.new_calls[end - 1];
      if (!(*like.row == *call.row) || like.origin.count != now) break;
      changes.back().is_candidate = true;
      changes.push_back({call.row, like.line, like.origin.function, by, true, true});
    }
  }
}

// A call that went from one function to another is no change.
void drop_moved(std::vector<PlacedChange>& changes) {
  for (PlacedChange& added : changes) {
    const auto is_its_past = [&](const PlacedChange& it) {
      return added.is_new && it.line.place.empty() && it.by == -added.by;
    };
    const auto gone = std::find_if(changes.begin(), changes.end(), is_its_past);
    if (gone != changes.end()) added.by = gone->by = 0;
  }
  changes.erase(std::remove_if(changes.begin(), changes.end(), [](const auto& it) { return it.by == 0; }),
                changes.end());
}

// For when the record tells nothing: the lines that made just as many events as are new, or else all.
std::vector<PlacedChange> candidates(const RowKey& row, const std::vector<CallPlace>& lines, std::int64_t by) {
  const auto fits = [&](const CallPlace& line) { return line.hits == by; };
  const bool some_fit = std::any_of(lines.begin(), lines.end(), fits);
  std::vector<PlacedChange> changes;
  for (const CallPlace& line : lines) {
    if (!some_fit || fits(line)) changes.push_back({&row, line, line.function, by, some_fit});
  }
  for (PlacedChange& change : changes) change.is_candidate = changes.size() > 1;
  if (changes.empty() || (by < 0 && changes.size() > 1)) changes = {{&row, {}, "", by}};
  return changes;
}

}  // namespace

std::string short_name(const std::string& function) { return function.substr(function.find_last_of(": ") + 1); }

std::vector<PlacedChange> find_changed_calls(const std::vector<std::string>& path, const Table& table, RowCursors& rows,
                                             const StepCounts& steps, LineFinder& finder) {
  const RowKey first_of_path{path};
  OldAndNew all;
  for_each_in(first_of_path, rows.recorded, [&](const RowKey& key, const RecordedRow* row) {
    for (const CallCount& origin : row->calls) all.old_calls.push_back({&key, origin, &row->amount});
  });
  for_each_in(first_of_path, rows.now, [&](const RowKey& key, const SummedRow& row) {
    for (const CallPlace& line : finder.lines_of(table, row)) {
      all.new_calls.push_back({&key, {line.function, line.line, line.hits}, nullptr, line});
    }
  });
  std::map<RowKey, std::vector<PlacedChange>> by_row;
  for (OldAndNew& function : by_function(std::move(all))) {
    for (const OldAndNew& part : in_alignable_parts(std::move(function))) add_unpaired(part, rows, steps, by_row);
  }
  std::vector<PlacedChange> found;
  for_each_in(first_of_path, rows.failing, [&](const RowKey& key, const RowDifferences::Row& row) {
    std::vector<PlacedChange>& changes = by_row[key];
    drop_moved(changes);
    const RecordedRow* const* recorded = rows.recorded.find(key);
    const SummedRow* now = rows.now.find(key);
    const bool lacks_calls = recorded != nullptr && (*recorded)->has_unknown_calls();
    if (changes.empty() || lacks_calls) {
      changes = candidates(key, now == nullptr ? std::vector<CallPlace>() : finder.lines_of(table, *now),
                           row.after - row.before);
    }
    std::move(changes.begin(), changes.end(), std::back_inserter(found));
  });
  return found;
}

}  // namespace kbudget::detail
