#include "compare/run_summary.hpp"

#include <algorithm>
#include <set>
#include <utility>

#include "compare/event_items.hpp"
#include "kbudget/error.hpp"
#include "model/stable_label.hpp"
#include "query/query_result.hpp"

namespace kbudget::detail {
namespace {

bool is_ignored(Matcher& matcher, RowIndex row, const SummaryOptions& options, Measure measure) {
  const auto ignores = [&](const Query& query) {
    const bool is_about_sizes = query.has(FilterKind::bytes);
    return (!is_about_sizes || measure == Measure::bytes) && matcher.selects(query, row);
  };
  return (options.only && !matcher.selects(*options.only, row)) ||
         std::any_of(options.ignored.begin(), options.ignored.end(), ignores);
}

class Summarizer {
 public:
  Summarizer(const Table& table, const SummaryOptions& options)
      : table_(table), options_(options), matcher_(table), amounts_of_row_(table.rows().size()) {
    table.require_listable_depth();
    for (RowIndex row = 0; row < table.rows().size(); ++row) add_row(row);
    for (auto& [key, sum] : summary_) {
      if (key.hazard && !options.has_hazards_by_region) sum.amount.places = count_places(sum.hazard_places);
      if (!key.is_size || key.item == Item::peak) continue;
      std::int64_t events = 0;
      for (const RowIndex row : sum.members) events += table.rows()[row].totals.count;
      sum.amount.total = (sum.amount.total + events - 1) / std::max<std::int64_t>(events, 1);
    }
    add_whole_run();
  }

  void add_steps(const std::string& name) {
    const Query query = Query{SelectorKind::marks}.with({FilterKind::per, {name}});
    const QueryResult result = evaluate(query, matcher_);
    if (!result.problem.empty()) throw Error(result.problem);
    if (!result.range) return;
    const Visits& visits = table_.visits.at(name);
    // The last step from a kernel has the end of the program, and the first before a mark its start. They count as
    // outside.
    const auto is_outside = [&](const VisitGroup& group) {
      return visits.of_kernel ? group.last == visits.count : visits.of_mark && group.listed.contains(1);
    };
    for (const VisitGroup& group : visits.groups.count) add_step(group, group.times - (is_outside(group) ? 1 : 0));
    // A visit begins just after its region's own event.
    for (auto& [key, sum] : summary_) {
      const bool starts_steps = visits.of_region && key.item == Item::region && key.label == stable_label(name);
      if (starts_steps && sum.amount.steps_by_count.empty()) sum.amount.steps_by_count[1] = sum.amount.total;
    }
    const Item unless_region = visits.of_kernel ? Item::steps_from_kernel : Item::steps_between_marks;
    summary_[{{}, visits.of_region ? Item::steps : unless_region, name}].amount.total =
        visits.count - (visits.of_region ? 0 : 1);
  }

  RunSummary take() { return std::move(summary_); }

 private:
  void add_row(RowIndex row) {
    const auto& [event, totals] = table_.rows()[row];
    const bool belongs_to_ignored =
        event.cause && !event.needless_or_unfenced && ignored_copies_.count({event.region, *event.cause}) != 0;
    if (belongs_to_ignored || is_ignored(matcher_, row, options_, Measure::count)) {
      if (event.is_copy_or_fill()) ignored_copies_.emplace(event.region, event.action());
      return;
    }
    if (totals.count == 0) return;
    for (RowKey& key : items_of(event)) {
      if (key.item == Item::peak) {
        add(key, row, totals.bytes);
        continue;
      }
      key.path = stable_path(event.region);
      if (key.item == Item::hazard) {
        add_hazard(key, row);
        continue;
      }
      amounts_of_row_[row].push_back(&add(key, row, totals.count));
      const bool has_size = key.traits().role == ItemRole::call &&
                            (event.kind == Kind::copy || (options_.has_all_sizes && totals.bytes != 0));
      key.is_size = true;
      if (has_size && !is_ignored(matcher_, row, options_, Measure::bytes)) add(key, row, totals.bytes);
    }
  }

  void add_hazard(const RowKey& key, RowIndex row) {
    const RowKey by_view{key.path, Item::any_hazard, key.label};
    const bool is_by_view = options_.recorded_hazards.count(by_view) != 0;
    const bool is_by_function = !is_by_view && !options_.has_hazards_by_region;
    for (const HazardPlace& place : hazard_places(table_, row)) {
      RowKey own = is_by_view ? by_view : key;
      if (is_by_function) {
        own.path.clear();
        own.hazard = SharedValue(HazardIdentity{key.hazard->uses, place.function, place.earlier_function});
        own = as_recorded(own, options_.recorded_hazards);
      }
      SummedRow& sum = summary_[own];
      sum.amount.total += place.line.hits;
      if (sum.members.empty() || sum.members.back() != row) sum.members.push_back(row);
      sum.hazard_places.push_back(place);
      if (is_by_view) amounts_of_row_[row] = {&sum.amount};
    }
  }

  Amount& add(const RowKey& key, RowIndex row, std::int64_t amount) {
    SummedRow& sum = summary_[key];
    sum.amount.total += amount;
    sum.members.push_back(row);
    return sum.amount;
  }

  void add_whole_run() {
    const RunInfo& run = table_.run;
    const RowKey peak{{}, Item::peak, "", "", true};
    if (!is_left_out(peak, options_)) {
      std::int64_t& bytes = summary_[peak].amount.total;
      bytes = std::max<std::int64_t>(bytes - run.peak_offset_bytes, 0);
    }
    if (options_.only) return;
    for (const std::string& label : run.open_regions)
      ++summary_[{{}, Item::left_open, stable_label(label)}].amount.total;
    if (run.unmatched_pops != 0) summary_[{{}, Item::unmatched_pops}].amount.total = run.unmatched_pops;
  }

  void add_step(const VisitGroup& group, std::int64_t times) {
    if (times <= 0) return;
    std::map<Amount*, std::int64_t> counts;
    for (const Cell& cell : cells_of(group)) {
      for (Amount* amount : amounts_of_row_[cell.row]) counts[amount] += cell.value;
    }
    for (const auto& [amount, count] : counts) {
      if (count != 0) amount->steps_by_count[count] += times;
    }
  }

  const std::vector<std::string>& stable_path(RowIndex region) {
    const auto [entry, is_new] = paths_.try_emplace(region);
    for (const std::string& label : is_new ? table_.path(region) : std::vector<std::string>()) {
      entry->second.push_back(stable_label(label));
    }
    return entry->second;
  }

  const Table& table_;
  const SummaryOptions& options_;
  Matcher matcher_;
  RunSummary summary_;
  std::vector<std::vector<Amount*>> amounts_of_row_;
  std::map<RowIndex, std::vector<std::string>> paths_;
  std::set<std::pair<RowIndex, Action>> ignored_copies_;  ///< Their fences go with them.
};

}  // namespace

RunSummary summarize(const Table& table, const std::string& per, const SummaryOptions& options) {
  Summarizer summarizer(table, options);
  if (!per.empty()) summarizer.add_steps(per);
  return summarizer.take();
}

bool is_left_out(const RowKey& row, const SummaryOptions& options) {
  if (options.ignored.empty() && !options.only) return false;
  std::optional<Event> event = example_of(row);
  if (!event) return false;
  Table table;
  const RowIndex index = table.find_or_add_at(row.path, std::move(*event));
  Matcher matcher(table);
  return is_ignored(matcher, index, options, row.is_size ? Measure::bytes : Measure::count);
}

unsigned observed_in(const RunInfo& run) {
  return (run.mpi_calls_observed ? unsigned{on_observed_mpi} : 0U) |
         (run.memory_tracking == MemoryTracking::on ? unsigned{on_tracked_memory} : 0U);
}

}  // namespace kbudget::detail
