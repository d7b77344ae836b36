#include "compare/expectation.hpp"

#include <algorithm>

#include "compare/chance_waste.hpp"
#include "kbudget/error.hpp"
#include "util/map_cursor.hpp"
#include "util/text.hpp"

namespace kbudget::detail {
namespace {

using Fails = CompareOptions::Fails;

void require_observed(const Expectation& expected, const RunInfo& run) {
  const unsigned missing = expected.needs_observed & ~observed_in(run);
  if ((missing & on_observed_mpi) != 0) {
    throw Error(
        "the record has MPI calls, but this run's were not observed; pass --mpi-calls, or link kbudget::mpi_calls");
  }
  if (missing != 0) throw Error("the record has hazards and waste, but this run's memory was not tracked");
}

// Null unless the record is by step.
const RowKey* step_count_in(const Expectation& expected) {
  const auto is_step_count = [](const auto& it) { return it.first.is_step_count(); };
  const auto found = std::find_if(expected.rows.begin(), expected.rows.end(), is_step_count);
  return found == expected.rows.end() ? nullptr : &found->first;
}

SummaryOptions options_for(const Expectation& expected, SummaryOptions options) {
  options.recorded_hazards = expected.rows_of(Item::hazard);
  options.recorded_hazards.merge(expected.rows_of(Item::any_hazard));
  return options;
}

class RankComparison {
 public:
  RankComparison(const Table& table, const Expectation& expected, const RowKey* steps, const CompareOptions& options,
                 LineFinder& finder)
      : table_(table),
        expected_(expected),
        options_(options),
        finder_(finder),
        found_{summarize(table, steps == nullptr ? "" : steps->label, options_for(expected, options.summary))} {
    if (steps == nullptr || steps->label.empty()) return;
    is_by_step_ = true;
    if (options.fails == Fails::if_above_totals) return;
    if (found_.summary.count(*steps) == 0) throw Error("the record is by step, but this run has no " + steps->text());
    found_.steps = {expected.rows.at(*steps)->amount.total, now(*steps).total, steps->item != Item::steps};
  }

  RowDifferences finish() {
    for (const auto& [key, row] : expected_.rows) {
      if (summary_.find(key) != nullptr || !is_left_out(key, options_.summary)) compare(key, row->amount);
    }
    MapCursor recorded(expected_.rows);
    for (const auto& [key, row] : found_.summary) {
      if (recorded.find(key) == nullptr && !key.is_size) compare(key, {});
    }
    // To launch less can leave a fence with nothing to wait for, and is an improvement all the same.
    for (auto it = found_.failing.begin();
         calls_less_ && options_.fails == Fails::if_worse && it != found_.failing.end();) {
      it = it->first.item == Item::needless_fences ? found_.failing.erase(it) : std::next(it);
    }
    return std::move(found_);
  }

 private:
  const Amount& now(const RowKey& key) {
    static const Amount nothing;
    const SummedRow* row = summary_.find(key);
    return row == nullptr ? nothing : row->amount;
  }

  void compare(const RowKey& key, const Amount& recorded) {
    // How many unfenced calls a rank makes follows from its neighbours, but none stays none.
    const unsigned depends =
        key.depends() & ~(key.item == Item::unfenced_calls && recorded.total == 0 ? unsigned{on_rank_count} : 0U);
    const bool is_unseen = (key.is_size || (key.is_hazard() && table_.run.memory_tracking != MemoryTracking::on)) &&
                           summary_.find(key) == nullptr;
    // A hazard that only some ranks have may be on any of them, but at no further place.
    const bool is_unchecked = expected_.unchecked_rows.count(key) != 0 && now(key).places <= recorded.places;
    if (key.is_step_count() || key.item == Item::runs || (depends & expected_.unchecked_dependences) != 0 ||
        is_unchecked || is_unseen) {
      return;
    }
    ++found_.compared;
    const Difference difference = difference_in(key, recorded);
    if (difference == Difference::none) return;
    calls_less_ |= difference == Difference::less && key.traits().role == ItemRole::call && !key.is_size;
    if (difference == Difference::more || fails_if_less(key)) {
      const RowDifferences::Row row{difference, found_.steps.expected_total(recorded), now(key).total};
      after_last_failing_ = std::next(found_.failing.emplace_hint(after_last_failing_, key, row));
    } else if (!key.is_size && !key.hazard) {
      found_.has_improved = true;
    }
  }

  Difference difference_in(const RowKey& key, const Amount& recorded) {
    if (options_.fails == Fails::if_above_totals) {
      const bool is_bounded = !key.is_size && (!is_by_step_ || recorded.total == 0);
      const bool is_more = now(key).places > recorded.places || (is_bounded && now(key).total > recorded.total);
      return is_more ? Difference::more : Difference::none;
    }
    if (key.hazard) return compare_hazards(recorded, now(key));
    if (key.is_size) return compare_sizes(key, recorded.total);
    const Difference difference = compare_counts(key, recorded);
    const bool may_be_chance =
        key.item == Item::wasted && difference == Difference::more && options_.fails != Fails::if_anything_differs;
    if (!may_be_chance || !is_waste_by_chance(table_, *summary_.find(key), found_.steps.expected_total(recorded)))
      return difference;
    found_.has_waste_by_chance = true;
    return Difference::none;
  }

  [[nodiscard]] Difference compare_hazards(const Amount& recorded, const Amount& amount) const {
    if (amount.places > recorded.places) return Difference::more;
    // How often a rank has it may follow from how many neighbours it has.
    const Difference in_count = (expected_.unchecked_dependences & on_rank_count) != 0
                                    ? Difference::none
                                    : found_.steps.compare_totals(recorded.total, amount.total);
    return amount.places < recorded.places && in_count != Difference::more ? Difference::less : in_count;
  }

  Difference compare_counts(const RowKey& key, const Amount& recorded) {
    const Difference difference = found_.steps.compare(recorded, now(key));
    if (!found_.steps.is_inexact(recorded) || expected_.rows.count(key) == 0) return difference;
    if (has_more_lines(key)) return Difference::more;
    const bool has_several_causes = key.traits().role == ItemRole::effect || expected_.rows.at(key)->calls.size() > 1;
    return has_several_causes && found_.steps.fits_as_a_sum(recorded, now(key)) ? Difference::none : difference;
  }

  bool has_more_lines(const RowKey& key) {
    const RecordedRow& recorded = *expected_.rows.at(key);
    const auto row = found_.summary.find(key);
    if (key.traits().role != ItemRole::call || row == found_.summary.end() || recorded.has_unknown_calls())
      return false;
    std::size_t stacks = 0;
    for (const RowIndex member : row->second.members) stacks += table_.rows()[member].totals.sites.size();
    return stacks > recorded.calls.size() && finder_.lines_of(table_, row->second).size() > recorded.calls.size();
  }

  [[nodiscard]] bool fails_if_less(const RowKey& key) const {
    if (key.is_size) return options_.summary.has_all_sizes;
    if (options_.fails != Fails::if_counts_differ) return options_.fails == Fails::if_anything_differs;
    // The effects of what was ignored after it was recorded cannot be told from the others.
    const bool may_be_ignored = key.traits().role == ItemRole::effect && !options_.summary.ignored.empty();
    return !key.traits().is_ceiling && !may_be_ignored;
  }

  Difference compare_sizes(const RowKey& key, std::int64_t recorded_bytes) {
    const double slack = 1 + (static_cast<double>(options_.slack_percent) / 100);
    const auto before = static_cast<double>(recorded_bytes);
    const auto after = static_cast<double>(now(key).total);
    // Fewer and larger copies are fine, as long as they move no more.
    RowKey counted = key;
    counted.is_size = false;
    const auto recorded_count = expected_.rows.find(counted);
    double fewer_by = 1;
    if (recorded_count != expected_.rows.end() && now(counted).total > 0) {
      fewer_by = static_cast<double>(found_.steps.expected_total(recorded_count->second->amount)) /
                 static_cast<double>(now(counted).total);
    }
    if (after > before * slack * std::max(fewer_by, 1.0)) return Difference::more;
    return after * slack < before ? Difference::less : Difference::none;
  }

  const Table& table_;
  const Expectation& expected_;
  const CompareOptions& options_;
  LineFinder& finder_;
  RowDifferences found_;
  MapCursor<RunSummary> summary_{found_.summary};
  decltype(found_.failing)::const_iterator after_last_failing_ = found_.failing.end();
  bool calls_less_ = false;
  bool is_by_step_ = false;
};

}  // namespace

std::set<RowKey> Expectation::rows_of(Item item) const {
  std::set<RowKey> keys;
  for (const auto& [key, row] : rows) {
    if (key.item == item) keys.insert(key);
  }
  return keys;
}

RowDifferences find_differences(const Table& table, const Expectation& expected, const CompareOptions& options,
                                LineFinder& finder) {
  require_observed(expected, table.run);
  return RankComparison(table, expected, step_count_in(expected), options, finder).finish();
}

}  // namespace kbudget::detail
