#include "core/matcher.hpp"

#include <algorithm>
#include <map>

#include "core/kokkos_names.hpp"
#include "core/stable_label.hpp"
#include "core/text.hpp"

namespace kbudget::detail {
namespace {

bool is_about(const Query& query, const Event& event) {
  switch (query.subject) {
    case Subject::copies: return event.kind == Kind::copy;
    case Subject::fills: return event.kind == Kind::fill;
    case Subject::fences: return event.kind == Kind::fence;
    case Subject::kernels: return event.kind == Kind::kernel;
    case Subject::allocations: return event.kind == Kind::allocation;
    case Subject::regions: return event.kind == Kind::region;
    case Subject::marks: return event.kind == Kind::mark;
    case Subject::mirror_transfers: return is_mirror_transfer(event);
    case Subject::mpi_calls: return event.kind == Kind::mpi_call;
    case Subject::peak_bytes:
      return event.kind == (query.has(Test::to) ? Kind::held_at_space_peak : Kind::held_at_peak);
  }
  return false;
}

template <class Predicate>
bool either_label(const Event& event, const Predicate& holds) {
  return holds(event.label) || (event.kind == Kind::copy && holds(event.source_label));
}

bool is_on(const Filter& filter, const Event& event) {
  return ((event.backends >> filter.backend) & 1U) != 0 &&
         (!filter.number || event.is_global_fence() || event.instance == *filter.number);
}

}  // namespace

// NOLINTBEGIN(misc-no-recursion): no deeper than Query::max_filters.
bool Matcher::selects(const Query& query, RowIndex row) {
  return is_about(query, table_.event(row)) &&
         std::all_of(query.filters.begin(), query.filters.end(), [&](const Filter& it) { return passes(it, row); });
}

bool Matcher::passes(const Filter& filter, RowIndex row) {
  const Event& event = table_.event(row);
  const std::vector<std::string>& texts = filter.texts;
  switch (filter.test) {
    case Test::same_space: return !event.crosses_spaces();
    case Test::cross_space: return event.crosses_spaces();
    case Test::global: return event.is_global_fence();
    case Test::instance: return !event.is_global_fence();
    case Test::user: return !is_implied(event);
    case Test::implied: return is_implied(event);
    case Test::needless:
    case Test::unfenced: return event.misplaced;
    case Test::from: return event.source_space == texts[0];
    case Test::to: return event.space == texts[0];
    case Test::on: return is_on(filter, event);
    case Test::named: return either_label(event, [&](const std::string& label) { return label == texts[0]; });
    case Test::containing: return either_label(event, [&](const std::string& it) { return contains(it, texts[0]); });
    case Test::matching:
      return either_label(event, [&](const std::string& it) { return filter.pattern->found_in(it); });
    case Test::like:
      return stable(row, false) == texts[0] || (event.kind == Kind::copy && stable(row, true) == texts[0]);
    case Test::views:
      return event.kind == Kind::copy && stable(row, false) == texts[0] && stable(row, true) == texts[1];
    case Test::in: return is_below(texts[0], row);
    case Test::at: return is_path(event.region, texts);
    case Test::except: return !selects(*filter.excluded, row);
    case Test::bytes:
    case Test::per:
    case Test::skip: break;
  }
  return true;
}
// NOLINTEND(misc-no-recursion)

std::vector<Cell> Matcher::cells(const Query& query) {
  const Measure measure = query.measure();
  const std::vector<Row>& rows = table_.rows();
  std::vector<Cell> selected;
  const auto consider = [&](RowIndex row) {
    if (selects(query, row) && rows[row].totals[measure] != 0) selected.push_back({row, rows[row].totals[measure]});
  };
  if (const std::vector<RowIndex>* few = candidates(query)) {
    std::for_each(few->begin(), few->end(), consider);
  } else {
    for (RowIndex row = 0; row < rows.size(); ++row) consider(row);
  }
  return selected;
}

// A budget file has a rule for each row, so looking at all rows for each rule would be quadratic.
const std::vector<RowIndex>* Matcher::candidates(const Query& query) {
  constexpr int searches_worth_an_index = 8;
  const auto names_label = [](const Filter& it) {
    return it.test == Test::named || it.test == Test::like || it.test == Test::views;
  };
  const auto filter = std::find_if(query.filters.begin(), query.filters.end(), names_label);
  if (filter == query.filters.end() || ++label_searches_ < searches_worth_an_index) return nullptr;
  for (RowIndex row = 0; label_searches_ == searches_worth_an_index && row < table_.rows().size(); ++row) {
    rows_by_stable_label_[stable(row, false)].push_back(row);
    if (table_.event(row).kind == Kind::copy && stable(row, true) != stable(row, false)) {
      rows_by_stable_label_[stable(row, true)].push_back(row);
    }
  }
  return &rows_by_stable_label_[filter->stable_text];
}

std::vector<Cell> Matcher::cells(const Query& query, const std::vector<Cell>& among) {
  std::map<RowIndex, std::int64_t> values;
  for (const Cell& cell : among) {
    if (selects(query, cell.row)) values[cell.row] += cell.value;
  }
  std::vector<Cell> selected;
  for (const auto& [row, value] : values) {
    if (value != 0) selected.push_back({row, value});
  }
  return selected;
}

bool Matcher::is_path(RowIndex region, const std::vector<std::string>& path) {
  for (auto name = path.rbegin(); name != path.rend(); ++name) {
    if (region == top_level || stable(region, false) != *name) return false;
    region = table_.event(region).region;
  }
  return region == top_level;
}

bool Matcher::is_below(const std::string& name, RowIndex row) {
  std::vector<bool>& below = below_[name];
  for (auto next = static_cast<RowIndex>(below.size()); next <= row; ++next) {
    const RowIndex region = table_.event(next).region;
    below.push_back(region != top_level && (below[region] || table_.event(region).label == name));
  }
  return below[row];
}

const std::string& Matcher::stable(RowIndex row, bool source) {
  stable_labels_.resize(2 * table_.rows().size());
  std::optional<std::string>& label = stable_labels_[(std::size_t{row} * 2) + (source ? 1 : 0)];
  if (!label) label = stable_label(source ? table_.event(row).source_label : table_.event(row).label);
  return *label;
}

}  // namespace kbudget::detail
