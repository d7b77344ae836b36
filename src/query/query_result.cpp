#include "query/query_result.hpp"

#include <algorithm>
#include <set>

#include "model/kokkos_names.hpp"
#include "query/contradiction.hpp"
#include "util/text.hpp"

namespace kbudget::detail {
namespace {

bool has_filter(const Query& query, FilterKind kind) {
  const std::vector<const Filter*> filters = query.all_filters();
  return std::any_of(filters.begin(), filters.end(), [&](const Filter* it) { return it->kind == kind; });
}

template <class Predicate>
bool any_row(const Table& table, const Predicate& holds) {
  for (RowIndex row = 0; row < table.rows().size(); ++row) {
    if (holds(row, table.event(row))) return true;
  }
  return false;
}

bool is_seen(const Query& query, const Filter& filter, Matcher& matcher) {
  const Table& table = matcher.table();
  if (filter.texts.empty()) return true;
  const std::string& name = filter.texts[0];
  switch (filter.kind) {
    case FilterKind::from:
    case FilterKind::to:
      return std::count(known_spaces().begin(), known_spaces().end(), name) != 0 ||
             any_row(table, [&](RowIndex, const Event& it) {
               return !name.empty() && (it.space == name || it.source_space == name);
             });
    case FilterKind::in: return matcher.has_region(name);
    case FilterKind::at: return !matcher.regions_at(filter.texts).empty();
    case FilterKind::per: return table.visits.count(name) != 0 && table.visits.at(name).count > skipped_visits(query);
    default: return true;
  }
}

std::string problem_with_visits(const Query& query, const Table& table) {
  if (table.run.is_difference) return "a difference of counts has no visits; check .per() on each side";
  const std::string& name = query.find(FilterKind::per)->texts[0];
  const auto found = table.visits.find(name);
  const auto is_its_kernel = [&](RowIndex, const Event& it) { return it.kind == Kind::kernel && it.label == name; };
  if (found == table.visits.end() ? any_row(table, is_its_kernel)
                                  : found->second.of_kernel && found->second.too_varied[query.measure()]) {
    return "the steps of kernel " + quote(name) +
           " were not kept; run the program with KBUDGET_STEPS set to that label, or push a region for each step";
  }
  if (found == table.visits.end()) return "";
  const Visits& visits = found->second;
  if (visits.of_region && visits.of_mark) return quote(name) + " is both a region and a mark; rename one";
  if (visits.too_varied[query.measure()]) {
    return "the visits of " + quote(name) + " pass a limit of .per(): " + std::to_string(Visits::max_stored_values) +
           " stored values, regions nested " + std::to_string(Visits::max_depth) + " deep or " +
           std::to_string(Visits::max_marks) + " mark names; pop every region, or use .in()";
  }
  const std::vector<VisitGroup>& groups = visits.groups[query.measure()];
  const auto is_checked = [&](const VisitGroup& group) { return group.last > skipped_visits(query); };
  if (visits.count > skipped_visits(query) && std::none_of(groups.begin(), groups.end(), is_checked)) {
    return "the visits of " + quote(name) + " are missing from the report";
  }
  if (visits.on_several_threads && skipped_visits(query) > 0) {
    return quote(name) + " was visited on several threads, so .skip() cannot tell which visits came first";
  }
  return "";
}

std::string find_problem(const Query& query, const Table& table) {
  if (std::string problem = problem_with_tracking(query, table.run.memory_tracking); !problem.empty()) return problem;
  if (table.run.missed_waste && has_filter(query, FilterKind::wasted)) {
    return ".wasted() needs to know whether libraries read host Views; this system does not tell, or the program has "
           "more than 16,384 of them at a time";
  }
  if (query.subject == SelectorKind::initializations && !table.run.counts_initializations) {
    return "the report is from a kbudget that did not count initializations; run the program again";
  }
  if (query.subject == SelectorKind::mpi_calls && !table.run.mpi_calls_observed) {
    return "MPI calls are not observed; link kbudget::mpi_calls or pass --mpi-calls, and call MPI_Init from C or C++";
  }
  for (const std::string& name : table.run.interrupted_regions) {
    for (const Filter* filter : query.all_filters()) {
      // It may have been anywhere in a path.
      const bool is_named =
          (filter->kind == FilterKind::in || filter->kind == FilterKind::per) && filter->texts[0] == name;
      if (!is_named && filter->kind != FilterKind::at) continue;
      return "the counter was stopped and started again inside region " + quote(name) +
             ", so what belongs to it is unknown; start and stop outside it";
    }
  }
  return query.has(FilterKind::per) ? problem_with_visits(query, table) : "";
}

std::vector<std::string> names_in(const Table& table, FilterKind kind) {
  std::set<std::string> names;
  if (filter_kinds[kind].aspect == Aspect::space) {
    names.insert(known_spaces().begin(), known_spaces().end());
    for (const Row& row : table.rows()) names.insert({row.event.space, row.event.source_space});
    names.erase("");
  } else {
    for (const Row& row : table.rows()) {
      const Kind of_row = row.event.kind;
      if (of_row == Kind::region || ((of_row == Kind::mark || of_row == Kind::kernel) && kind == FilterKind::per))
        names.insert(row.event.label);
    }
  }
  return {names.begin(), names.end()};
}

}  // namespace

std::string problem_with_tracking(const Query& query, MemoryTracking tracking) {
  const bool is_about_waste = has_filter(query, FilterKind::wasted);
  if (tracking == MemoryTracking::on || (query.subject != SelectorKind::hazards && !is_about_waste)) return "";
  const std::string needs = is_about_waste ? ".wasted() needs " : "hazards() needs ";
  if (tracking == MemoryTracking::no_simulated_gpu) {
    return needs +
           "the simulated GPU, and this is a CPU build; configure with $(kbudget --cmake-args), or link "
           "kbudget::simulated_gpu";
  }
  if (tracking == MemoryTracking::without_mpi_calls) {
    return needs + "to see the buffers of MPI calls; link kbudget::mpi_calls or pass --mpi-calls";
  }
  return needs +
         "the simulated GPU's memory tracking, which is off; compile the program and all its kernels with the "
         "simulated GPU's "
         "flags and no sanitizer, and leave KBUDGET_TRACK_MEMORY and KBUDGET_OBSERVE unset";
}

std::uint64_t find_unknown_names(const Query& query, Matcher& matcher) {
  const std::vector<const Filter*> filters = query.all_filters();
  std::uint64_t unknown_names = 0;
  for (std::size_t i = 0; i < filters.size(); ++i) {
    if (!is_seen(query, *filters[i], matcher)) unknown_names |= std::uint64_t{1} << i;
  }
  return unknown_names;
}

QueryResult evaluate(const Query& query, Matcher& matcher) {
  QueryResult result;
  result.problem = find_problem(query, matcher.table());
  if (!result.problem.empty()) return result;
  result.unknown_names = find_unknown_names(query, matcher);
  const auto include = [&](std::int64_t value) {
    const CountRange before = result.range.value_or(CountRange{value, value});
    result.range = {std::min(before.low, value), std::max(before.high, value)};
  };
  if (query.has(FilterKind::per)) {
    for (const GroupCount& visit : count_visits(query, matcher)) include(visit.count);
  } else {
    include(sum_of(matcher.cells(query)));
  }
  if (!result.range || (result.range->low == 0 && result.range->high == 0)) result.problem = find_contradiction(query);
  if (!result.problem.empty()) result.range.reset();
  return result;
}

std::string describe_unknown_name(const Query& query, std::uint64_t unknown_names, const Table* table) {
  const Filter& filter = *query.all_filters()[static_cast<std::size_t>(__builtin_ctzll(unknown_names))];
  const std::string& name = filter.texts.back();
  const std::vector<std::string> names = table == nullptr ? std::vector<std::string>() : names_in(*table, filter.kind);
  const bool exists = std::count(names.begin(), names.end(), name) != 0;
  const std::string hint = exists ? "" : did_you_mean(name, names);
  if (filter.traits().aspect == Aspect::space) {
    return "unknown memory space " + quote(name) +
           (hint.empty() && table != nullptr ? "; use one of " + printable(join(names, ", ")) : hint);
  }
  if (filter.kind != FilterKind::per) return "region " + quote(join(filter.texts, "/")) + " was never entered" + hint;
  if (!exists) return "region, mark or kernel " + quote(name) + " was never entered" + hint;
  return ".skip(" + std::to_string(skipped_visits(query)) + ") leaves no visit of " + quote(name) + " to check";
}

std::vector<GroupCount> count_visits(const Query& query, Matcher& matcher) {
  const Table& table = matcher.table();
  const auto visits = table.visits.find(query.find(FilterKind::per)->texts[0]);
  if (visits == table.visits.end()) return {};
  std::vector<std::optional<bool>> selected(table.rows().size());
  std::vector<GroupCount> counts;
  for (const VisitGroup& group : visits->second.groups[query.measure()]) {
    std::int64_t count = group.adds_to == 0 ? 0 : counts[counts.size() - group.adds_to].count;
    for (const Cell& cell : group.cells) {
      std::optional<bool>& is_selected = selected[cell.row];
      if (!is_selected) is_selected = matcher.selects(query, cell.row);
      if (*is_selected) count += cell.value;
    }
    counts.push_back({&group, count});
  }
  const auto is_skipped = [&](const GroupCount& it) { return it.group->last <= skipped_visits(query); };
  counts.erase(std::remove_if(counts.begin(), counts.end(), is_skipped), counts.end());
  return counts;
}

std::int64_t skipped_visits(const Query& query) {
  const Filter* skip = query.find(FilterKind::skip);
  return skip == nullptr ? 0 : skip->number.value_or(0);
}

std::int64_t sum_of(const std::vector<Cell>& cells) {
  std::int64_t sum = 0;
  for (const Cell& cell : cells) sum += cell.value;
  return sum;
}

}  // namespace kbudget::detail
