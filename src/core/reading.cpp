#include "core/reading.hpp"

#include <algorithm>
#include <set>

#include "core/kokkos_names.hpp"
#include "core/text.hpp"
#include "core/visit_series.hpp"

namespace kbudget::detail {
namespace {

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
  switch (filter.test) {
    case Test::from:
    case Test::to:
      return std::count(known_spaces().begin(), known_spaces().end(), name) != 0 ||
             any_row(table, [&](RowIndex, const Event& it) {
               return !name.empty() && (it.space == name || it.source_space == name);
             });
    case Test::in:
      return any_row(table, [&](RowIndex, const Event& it) { return it.kind == Kind::region && it.label == name; });
    case Test::at:
      return any_row(table, [&](RowIndex row, const Event& it) {
        return it.kind == Kind::region && matcher.is_path(row, filter.texts);
      });
    case Test::per: return table.visits.count(name) != 0 && table.visits.at(name).count > skipped_visits(query);
    default: return true;
  }
}

std::string problem_with_visits(const Query& query, const Table& table) {
  if (table.run.is_difference) return "a difference of counts has no visits; check .per() on each side";
  const std::string& name = query.find(Test::per)->texts[0];
  const auto found = table.visits.find(name);
  if (found == table.visits.end()) return "";
  const Visits& visits = found->second;
  if (visits.of_region && visits.of_mark) return quote(name) + " is both a region and a mark; rename one";
  if (visits.too_varied[query.measure()]) {
    return "the visits of " + quote(name) + " pass a limit of .per(): " + std::to_string(VisitSeries::max_kinds) +
           " different visits, " + std::to_string(VisitSeries::max_rows_stored) + " stored rows or " +
           std::to_string(VisitSeries::max_marks) + " mark names; keep step numbers out of labels, or use .in()";
  }
  if (visits.count > skipped_visits(query) && visit_groups(query, table).empty()) {
    return "the visits of " + quote(name) + " are missing from the report";
  }
  if (visits.on_several_threads && skipped_visits(query) > 0) {
    return quote(name) + " was visited on several threads, so .skip() cannot tell which visits came first";
  }
  return "";
}

std::string find_problem(const Query& query, const Table& table) {
  if (query.subject == Subject::mpi_calls && !table.run.mpi_calls_observed) {
    return "MPI calls are not observed; link kbudget::mpi_calls or pass --mpi-calls, and call MPI_Init from C or C++";
  }
  for (const Filter* filter : query.all_filters()) {
    if (filter->test != Test::in && filter->test != Test::per && filter->test != Test::at) continue;
    for (const std::string& name : filter->texts) {
      if (table.run.interrupted_regions.count(name) == 0) continue;
      return "the counter was stopped and started again inside region " + quote(name) +
             ", so what belongs to it is unknown; start and stop outside it";
    }
  }
  return query.has(Test::per) ? problem_with_visits(query, table) : "";
}

std::vector<std::string> names_in(const Table& table, Test test) {
  std::set<std::string> names;
  if (test == Test::from || test == Test::to) {
    names.insert(known_spaces().begin(), known_spaces().end());
    for (const Row& row : table.rows()) names.insert({row.event.space, row.event.source_space});
    names.erase("");
  } else {
    for (const Row& row : table.rows()) {
      const Kind kind = row.event.kind;
      if (kind == Kind::region || (kind == Kind::mark && test == Test::per)) names.insert(row.event.label);
    }
  }
  return {names.begin(), names.end()};
}

}  // namespace

std::string Extent::text() const { return std::to_string(low) + (low == high ? "" : " to " + std::to_string(high)); }

std::uint64_t unseen_names(const Query& query, Matcher& matcher) {
  const std::vector<const Filter*> filters = query.all_filters();
  std::uint64_t unseen = 0;
  for (std::size_t i = 0; i < filters.size(); ++i) {
    if (!is_seen(query, *filters[i], matcher)) unseen |= std::uint64_t{1} << i;
  }
  return unseen;
}

Reading take_reading(const Query& query, Matcher& matcher) {
  Reading reading;
  reading.problem = find_problem(query, matcher.table());
  if (!reading.problem.empty()) return reading;
  reading.unseen = unseen_names(query, matcher);
  const auto include = [&](std::int64_t value) {
    const Extent before = reading.extent.value_or(Extent{value, value});
    reading.extent = {std::min(before.low, value), std::max(before.high, value)};
  };
  if (query.has(Test::per)) {
    for (const VisitGroup* group : visit_groups(query, matcher.table())) {
      include(sum_of(matcher.cells(query, group->cells)));
    }
  } else {
    include(sum_of(matcher.cells(query)));
  }
  return reading;
}

std::string describe_unseen(const Query& query, std::uint64_t unseen, const Table& table) {
  const Filter& filter = *query.all_filters()[static_cast<std::size_t>(__builtin_ctzll(unseen))];
  const std::string& name = filter.texts.back();
  const std::vector<std::string> names = names_in(table, filter.test);
  const bool exists = std::count(names.begin(), names.end(), name) != 0;
  const std::string hint = exists ? "" : did_you_mean(name, names);
  if (filter.test == Test::from || filter.test == Test::to) {
    return "unknown memory space " + quote(name) +
           (hint.empty() ? "; use one of " + printable(join(names, ", ")) : hint);
  }
  if (filter.test != Test::per) return "region " + quote(join(filter.texts, "/")) + " was never entered" + hint;
  if (!exists) return "region or mark " + quote(name) + " was never entered" + hint;
  return ".skip(" + std::to_string(skipped_visits(query)) + ") leaves no visit of " + quote(name) + " to check";
}

std::vector<const VisitGroup*> visit_groups(const Query& query, const Table& table) {
  std::vector<const VisitGroup*> groups;
  const auto visits = table.visits.find(query.find(Test::per)->texts[0]);
  if (visits == table.visits.end()) return groups;
  for (const VisitGroup& group : visits->second.groups[query.measure()]) {
    if (group.last > skipped_visits(query)) groups.push_back(&group);
  }
  return groups;
}

std::int64_t skipped_visits(const Query& query) {
  const Filter* skip = query.find(Test::skip);
  return skip == nullptr ? 0 : skip->number.value_or(0);
}

std::int64_t sum_of(const std::vector<Cell>& cells) {
  std::int64_t sum = 0;
  for (const Cell& cell : cells) sum += cell.value;
  return sum;
}

}  // namespace kbudget::detail
