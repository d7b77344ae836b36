#include "counting/visit_series.hpp"

#include <algorithm>
#include <unordered_map>
#include <utility>

#include "counting/node.hpp"

namespace kbudget::detail {
namespace {

// How many values a series that has `own` may bring the thread's total to. Those that store little have a reserve, so
// that one that stores much does not use up their room.
std::int64_t most_values(std::int64_t own) {
  constexpr std::int64_t little = 100'000;
  return own <= little ? Visits::max_stored_values * 3 / 2 : Visits::max_stored_values;
}

void list_visits(VisitGroup& group, std::int64_t first, std::int64_t last) {
  const bool all_listed = group.listed.empty() || group.listed.ranges().back().second == group.last;
  const bool has_room = group.listed.ranges().size() < VisitGroup::max_listed_ranges || first == group.last + 1;
  if (all_listed && has_room) group.listed.add(first, last);
  group.times += last - first + 1;
  group.last = last;
}

// Both are sorted by row.
std::vector<Cell> difference(const std::vector<Cell>& cells, const std::vector<Cell>& base) {
  std::vector<Cell> changes;
  auto other = base.begin();
  for (Cell cell : cells) {
    for (; other != base.end() && other->row < cell.row; ++other) changes.push_back({other->row, -other->value});
    if (other != base.end() && other->row == cell.row) cell.value -= (other++)->value;
    if (cell.value != 0) changes.push_back(cell);
  }
  for (; other != base.end(); ++other) changes.push_back({other->row, -other->value});
  return changes;
}

}  // namespace

// The different visits by one measure.
class VisitSeries::Kinds {
 public:
  [[nodiscard]] bool knows(std::uint64_t signature) const { return places_.count(signature) != 0; }
  [[nodiscard]] std::int64_t stored_values() const { return stored_values_; }

  // Stores the visit that ends now, and returns how many values that took.
  std::int64_t store(std::uint64_t signature, Measure measure, const RecentNodes<Node>::Moment& began,
                     ThreadProgress& now) {
    constexpr std::int64_t values_in_any_group = 12;
    account_for_filed_visits();
    std::vector<Cell> cells;
    now.recent.for_each_since(began, [&](const Node& node) {
      const auto earlier = accounted_.find(node.index);
      const std::int64_t value = node.totals[measure] - (earlier == accounted_.end() ? 0 : earlier->second);
      if (value != 0) cells.push_back({node.index, value});
    });
    std::sort(cells.begin(), cells.end(), [](const Cell& a, const Cell& b) { return a.row < b.row; });
    VisitGroup& group = groups_[place_of(signature)];
    group.cells = shortest_form(cells, group.adds_to);
    const auto added = values_in_any_group + static_cast<std::int64_t>(group.cells.size());
    stored_values_ += added;
    return added;
  }

  // `first` is 0 for one stretch that is no visit.
  void file(std::uint64_t signature, std::int64_t first, std::int64_t last) {
    const std::size_t place = place_of(signature);
    if (first != 0) list_visits(groups_[place], first, last);
    if (unaccounted_[place] == 0) places_to_account_.push_back(place);
    unaccounted_[place] += first == 0 ? 1 : last - first + 1;
  }

  void export_to(std::vector<VisitGroup>& groups, std::uint64_t signature, std::int64_t first, std::int64_t last,
                 const VisitWaste* waste, Measure measure) const {
    const std::size_t start = groups.size();
    groups.insert(groups.end(), groups_.begin(), groups_.end());
    if (first > 0)
      list_visits(knows(signature) ? groups[start + places_.at(signature)] : groups.emplace_back(), first, last);
    if (waste != nullptr)
      waste->split_groups(measure, groups, [&](std::uint64_t of) { return start + places_.at(of); });
  }

 private:
  std::size_t place_of(std::uint64_t signature) {
    const auto [entry, is_new] = places_.try_emplace(signature, groups_.size());
    if (is_new) {
      groups_.emplace_back();
      unaccounted_.push_back(0);
    }
    return entry->second;
  }

  // The cells of the newest group, or past the first few groups their difference from the last that is stored whole.
  std::vector<Cell> shortest_form(const std::vector<Cell>& cells, std::size_t& adds_to) {
    constexpr std::size_t groups_stored_whole = 100;
    const std::size_t place = groups_.size() - 1;
    if (place >= groups_stored_whole) {
      const std::vector<Cell> changes = difference(cells, groups_[last_whole_].cells);
      adds_to = 2 * changes.size() < cells.size() ? place - last_whole_ : 0;
      if (adds_to != 0) return {changes.begin(), changes.end()};
    }
    last_whole_ = place;
    return cells;
  }

  void account_for_filed_visits() {
    for (const std::size_t place : places_to_account_) {
      const std::int64_t stretches = std::exchange(unaccounted_[place], 0);
      const auto account_for = [&](const VisitGroup& group) {
        for (const Cell& cell : group.cells) accounted_[cell.row] += stretches * cell.value;
      };
      account_for(groups_[place]);
      if (groups_[place].adds_to != 0) account_for(groups_[place - groups_[place].adds_to]);
    }
    places_to_account_.clear();
  }

  std::vector<VisitGroup> groups_;
  std::unordered_map<std::uint64_t, std::size_t> places_;  ///< By signature.
  std::size_t last_whole_ = 0;
  std::int64_t stored_values_ = 0;
  std::unordered_map<RowIndex, std::int64_t> accounted_;  ///< What the filed visits did, but for those below.
  std::vector<std::int64_t> unaccounted_;                 ///< Stretches, for each group.
  std::vector<std::size_t> places_to_account_;
};

VisitSeries::VisitSeries() = default;
VisitSeries::VisitSeries(const VisitSeries& other) { *this = other; }
VisitSeries::~VisitSeries() = default;

VisitSeries& VisitSeries::operator=(const VisitSeries& other) {
  if (this == &other) return *this;
  std::tie(start_, began_, streak_, streak_first_, streak_next_, too_varied_) =
      std::tie(other.start_, other.began_, other.streak_, other.streak_first_, other.streak_next_, other.too_varied_);
  for (const Measure measure : both_measures) {
    kinds_[measure] = other.kinds_[measure] ? std::make_unique<Kinds>(*other.kinds_[measure]) : nullptr;
  }
  own_room_ = other.own_room_;
  waste_ = other.waste_ ? std::make_unique<VisitWaste>(*other.waste_) : nullptr;
  return *this;
}

std::shared_ptr<WasteTally> VisitSeries::waste_tally() {
  if (!waste_) waste_ = std::make_unique<VisitWaste>();
  return waste_->tally();
}

VisitSeries::Kinds& VisitSeries::kinds(Measure measure) {
  if (!kinds_[measure]) kinds_[measure] = std::make_unique<Kinds>();
  return *kinds_[measure];
}

void VisitSeries::begin_streak(std::int64_t number, ThreadProgress& now) {
  bool looked_at_nodes = false;
  for (const Measure measure : both_measures) {
    if (too_varied_[measure]) continue;
    if (streak_first_ >= 0) kinds(measure).file(streak_[measure], streak_first_, streak_next_ - 1);
    streak_[measure] = now.signature[measure] - start_[measure];
    if (streak_[measure] == 0 || kinds(measure).knows(streak_[measure])) continue;
    looked_at_nodes = true;
    const std::int64_t added = kinds(measure).store(streak_[measure], measure, began_, now);
    const std::int64_t own = kinds(measure).stored_values();
    if (own_room_ == 0) {
      now.stored_values += added;
      if (now.stored_values <= most_values(own)) continue;
      now.stored_values -= own;
    } else if (own <= own_room_) {
      continue;
    }
    kinds_[measure].reset();
    too_varied_[measure] = true;
  }
  if (looked_at_nodes) now.recent.start_generation();
  streak_first_ = number;
  streak_next_ = number == 0 ? -1 : number + 1;
}

void VisitSeries::export_to(Visits& visits) const {
  const Kinds none;
  for (const Measure measure : both_measures) {
    visits.too_varied[measure] |= too_varied_[measure];
    if (visits.too_varied[measure]) {
      visits.groups[measure].clear();
    } else {
      (kinds_[measure] ? *kinds_[measure] : none)
          .export_to(visits.groups[measure], streak_[measure], streak_first_, streak_next_ - 1, waste_.get(), measure);
    }
  }
}

}  // namespace kbudget::detail
