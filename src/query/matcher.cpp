#include "query/matcher.hpp"

#include <algorithm>
#include <map>
#include <numeric>

#include "model/kokkos_names.hpp"
#include "model/stable_label.hpp"
#include "util/hash.hpp"
#include "util/text.hpp"

namespace kbudget::detail {
namespace {

bool is_about(const Query& query, const Event& event) {
  const SelectorTraits& traits = selectors[query.subject];
  if (!traits.has_kind(event.kind)) return false;
  if (query.subject == SelectorKind::peak_bytes)
    return (event.kind == Kind::held_at_space_peak) == query.has(FilterKind::to);
  return traits.narrow == nullptr || traits.narrow(event);
}

template <class Predicate>
bool either_label(const Event& event, const Predicate& holds) {
  return holds(event.label) || (event.kind == Kind::copy && holds(event.source_label));
}

bool is_on(const Filter& filter, const Event& event) {
  return event.backends.overlaps(BackendSet(filter.backend)) &&
         (!filter.number || event.is_global_fence() || event.instance == *filter.number);
}

std::uint64_t index_key(const std::string* label, std::optional<RowIndex> region) {
  return mix_hash(label == nullptr ? 0 : std::hash<std::string>()(*label), region ? std::uint64_t{*region} + 1 : 0);
}

Truth truth_of(bool holds) { return holds ? Truth::yes : Truth::no; }

}  // namespace

// NOLINTBEGIN(misc-no-recursion): no deeper than Query::max_filters.
bool Matcher::selects(const Query& query, RowIndex row) {
  return is_about(query, table_.event(row)) &&
         std::all_of(query.filters.begin(), query.filters.end(), [&](const Filter& it) { return passes(it, row); });
}

Truth Matcher::might_pass(const Query& query, RowIndex row, const Assumption& assume) {
  Truth all = Truth::yes;
  for (const Filter& filter : query.filters) {
    std::optional<Truth> passed = assume(filter);
    if (!passed && filter.excluded && is_about(*filter.excluded, table_.event(row))) {
      const Truth excluded = might_pass(*filter.excluded, row, assume);
      passed = excluded == Truth::maybe ? excluded : truth_of(excluded == Truth::no);
    }
    if (!passed) passed = truth_of(passes(filter, row));
    if (*passed == Truth::no) return Truth::no;
    if (*passed == Truth::maybe) all = Truth::maybe;
  }
  return all;
}

bool Matcher::passes(const Filter& filter, RowIndex row) {
  const Event& event = table_.event(row);
  const std::vector<std::string>& texts = filter.texts;
  switch (filter.kind) {
    case FilterKind::from: return event.source_space == texts[0];
    case FilterKind::to: return event.space == texts[0];
    case FilterKind::on: return is_on(filter, event);
    case FilterKind::named: return either_label(event, [&](const std::string& label) { return label == texts[0]; });
    case FilterKind::containing:
      return either_label(event, [&](const std::string& it) { return contains(it, texts[0]); });
    case FilterKind::matching:
      return either_label(event, [&](const std::string& it) { return filter.pattern->found_in(it); });
    case FilterKind::like: return is_like(row, texts[0]) || (event.kind == Kind::copy && is_like(row, texts[0], true));
    case FilterKind::views: return event.kind == Kind::copy && is_like(row, texts[0]) && is_like(row, texts[1], true);
    case FilterKind::in: return is_below(texts[0], row);
    case FilterKind::at: return is_path(event.region, texts);
    case FilterKind::except: return !selects(*filter.excluded, row);
    default: break;
  }
  const FilterTraits& traits = filter.traits();
  if (traits.hazard != HazardKind::none) return event.hazard && event.hazard->kind == traits.hazard;
  return traits.keeps == nullptr || traits.keeps(event);
}
// NOLINTEND(misc-no-recursion)

std::vector<Cell> Matcher::cells(const Query& query) {
  const Measure measure = query.measure();
  const std::vector<Row>& rows = table_.rows();
  std::vector<Cell> selected;
  const auto consider = [&](RowIndex row) {
    if (selects(query, row) && rows[row].totals[measure] != 0) selected.push_back({row, rows[row].totals[measure]});
  };
  const std::string* label = nullptr;
  for (const FilterKind kind : {FilterKind::named, FilterKind::like, FilterKind::views}) {
    if (const Filter* filter = query.find(kind)) label = &filter->stable_text;
  }
  const Filter* const at = query.find(FilterKind::at);
  if (at == nullptr) {
    for (const RowIndex row : rows_with(label, std::nullopt)) consider(row);
    return selected;
  }
  for (const RowIndex region : regions_at(at->texts)) {
    for (const RowIndex row : rows_with(label, region)) {
      if (table_.event(row).region == region) consider(row);
    }
  }
  return selected;
}

// A budget file has a rule for each row, so looking at all rows for each rule would be quadratic.
const std::vector<RowIndex>& Matcher::rows_with(const std::string* label, std::optional<RowIndex> region) {
  constexpr int searches_worth_an_index = 8;
  if ((label == nullptr && !region) || ++searches_ < searches_worth_an_index) {
    if (all_rows_.empty()) {
      all_rows_.resize(table_.rows().size());
      std::iota(all_rows_.begin(), all_rows_.end(), 0);
    }
    return all_rows_;
  }
  if (searches_ == searches_worth_an_index) build_index();
  return index_[index_key(label, region)];
}

void Matcher::build_index() {
  const std::string any_type(masked_type);
  for (RowIndex row = 0; row < table_.rows().size(); ++row) {
    const Event& event = table_.event(row);
    const auto add = [&](const std::string* label, std::optional<RowIndex> region) {
      std::vector<RowIndex>& rows = index_[index_key(label, region)];
      if (rows.empty() || rows.back() != row) rows.push_back(row);
    };
    add(nullptr, event.region);
    for (const bool source : {false, true}) {
      if (source && event.kind != Kind::copy) continue;
      for (const std::string* label : {&stable(row, source), &any_type}) {
        if (!is_like(row, *label, source)) continue;
        add(label, event.region);
        add(label, std::nullopt);
      }
    }
  }
}

bool Matcher::is_like(RowIndex row, const std::string& text, bool source) {
  const Event& event = table_.event(row);
  return stable(row, source) == text ||
         (text == masked_type && is_type_name(source ? event.source_label : event.label));
}

bool Matcher::has_region(const std::string& name) {
  const std::string label = stable_label(name);
  const std::vector<RowIndex>& rows = rows_with(&label, std::nullopt);
  return std::any_of(rows.begin(), rows.end(), [&](RowIndex row) {
    return table_.event(row).kind == Kind::region && table_.event(row).label == name;
  });
}

std::vector<RowIndex> Matcher::regions_at(const std::vector<std::string>& path) {
  std::vector<RowIndex> regions = {top_level};
  for (const std::string& name : path) {
    std::vector<RowIndex> inside;
    for (const RowIndex region : regions) {
      for (const RowIndex row : rows_with(&name, region)) {
        const Event& event = table_.event(row);
        if (event.kind == Kind::region && event.region == region && is_like(row, name)) inside.push_back(row);
      }
    }
    regions = std::move(inside);
  }
  return regions;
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
    if (region == top_level || !is_like(region, *name)) return false;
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
