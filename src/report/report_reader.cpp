#include <algorithm>
#include <istream>
#include <limits>
#include <nlohmann/json.hpp>

#include "core/kokkos_names.hpp"
#include "core/text.hpp"
#include "report/json_text.hpp"
#include "report/process_report.hpp"
#include "report/report_names.hpp"

namespace kbudget::detail {
namespace {

using Parsed = nlohmann::json;

// Far above any real count, and low enough that no sum of them over the rows of a report overflows unnoticed.
constexpr std::int64_t largest_number = std::int64_t{1} << 62U;
constexpr std::int64_t most_ranks = std::numeric_limits<int>::max();

const Parsed& member(const Parsed& object, const char* key) {
  const auto found = object.find(key);
  if (found == object.end()) throw Error(quote(key) + " is missing");
  return *found;
}

const Parsed::array_t& list(const Parsed& value, std::size_t size = 0) {
  if (!value.is_array() || (size != 0 && value.size() != size)) {
    throw Error("expected a list, but found " + std::string(value.type_name()));
  }
  return value.get_ref<const Parsed::array_t&>();
}

std::int64_t number(const Parsed& value, std::int64_t below = largest_number) {
  if (!value.is_number_unsigned() || value.get<std::uint64_t>() >= static_cast<std::uint64_t>(below)) {
    throw Error("expected a whole number from 0 to " + std::to_string(below - 1) + ", but found " +
                (value.is_primitive() ? shorten(printable(value.dump()), 40) : value.type_name()));
  }
  return value.get<std::int64_t>();
}

template <class Index>
Index index_below(const Parsed& value, std::size_t size) {
  return static_cast<Index>(number(value, static_cast<std::int64_t>(size)));
}

std::string text(const Parsed& value) { return from_unicode(value.get_ref<const std::string&>()); }

std::vector<std::string> texts(const Parsed& value) {
  std::vector<std::string> all;
  for (const Parsed& element : list(value)) all.push_back(text(element));
  return all;
}

template <class Enum, std::size_t Count>
Enum enumerator(const Parsed& value, const std::array<std::string_view, Count>& names) {
  const auto found = std::find(names.begin(), names.end(), value.get_ref<const std::string&>());
  if (found == names.end()) throw Error("unknown word " + shorten(quote(text(value)), 40));
  return static_cast<Enum>(found - names.begin());
}

void check_format(const Parsed& report) {
  if (!report.is_object() || report.value("format", "") != "kbudget-report") throw Error("it is not a kbudget report");
  const std::int64_t version = number(member(report, "version"));
  if (version > report_format_version) {
    throw NewerFormat("format " + std::to_string(version) + " is newer than this kbudget reads; upgrade kbudget");
  }
  if (version == 0) throw Error("there is no format 0");
}

Run run_from(const Parsed& report) {
  Run run;
  run.measured = member(report, "complete").get<bool>();
  run.backend = text(member(report, "backend"));
  run.kokkos_version = text(member(report, "kokkos_version"));
  for (const auto& [backend, threads] : member(report, "threads").items()) run.threads[backend] = number(threads);
  run.timing = enumerator<Timing>(member(report, "timing"), timing_names);
  run.elapsed_ns = number(member(report, "elapsed_ns"));
  run.mpi_calls_observed = member(report, "mpi_calls_observed").get<bool>();
  for (std::string& fault : texts(member(report, "faults"))) run.faults.insert(std::move(fault));
  run.open_regions = texts(member(report, "open_regions"));
  run.meters = texts(member(report, "meters"));
  return run;
}

using Stacks = std::vector<std::shared_ptr<const CallStack>>;

std::uint64_t address(const Parsed& value) { return value.get_ref<const Parsed::number_unsigned_t&>(); }

Stacks stacks_from(const Parsed& report) {
  auto modules = std::make_shared<std::vector<Module>>();
  for (const Parsed& module : list(member(report, "modules"))) {
    const auto at = [&](const char* key) { return address(member(module, key)); };
    modules->push_back({text(member(module, "path")), at("base"), at("begin"), at("end"),
                        static_cast<std::int64_t>(at("modified_unix_ns"))});
  }
  Stacks stacks;
  for (const Parsed& addresses : list(member(report, "stacks"))) {
    CallStack stack{{}, modules};
    for (const Parsed& value : list(addresses)) stack.addresses.push_back(address(value));
    stacks.push_back(std::make_shared<const CallStack>(std::move(stack)));
  }
  return stacks;
}

Event event_from(const Parsed& row, const Table& table) {
  constexpr std::size_t ids = std::size_t{1} << 24U;
  Event event;
  event.kind = enumerator<Kind>(member(row, "kind"), kind_names);
  event.label = text(member(row, "label"));
  for (const auto& [key, value] : row.get_ref<const Parsed::object_t&>()) {
    const std::string_view name = key;
    if (name == "region") event.region = index_below<RowIndex>(value, table.rows().size());
    if (name == "space") event.space = text(value);
    if (name == "source_label") event.source_label = text(value);
    if (name == "source_space") event.source_space = text(value);
    if (name == "cause") event.cause = text(value);
    if (name == "device") event.device = index_below<std::uint32_t>(value, ids);
    if (name == "instance") event.instance = index_below<std::uint32_t>(value, ids);
    if (name == "self_copy") event.self_copy = value.get<bool>();
    if (name == "misplaced") event.misplaced = value.get<bool>();
    if (name != "backends") continue;
    for (const std::string& backend : texts(value)) event.backends |= 1U << backend_number(backend);
  }
  if (event.region != top_level && table.event(event.region).kind != Kind::region) {
    throw Error("a row's region is no region");
  }
  return event;
}

// Adds up all amounts of a report, so that no part of them can overflow later.
class Amounts {
 public:
  std::int64_t take(const Parsed& value) {
    const std::int64_t amount = number(value);
    sum_ += amount;
    if (sum_ >= largest_number) throw Error("its numbers are too large");
    return amount;
  }

 private:
  std::int64_t sum_ = 0;
};

Totals totals_from(const Parsed& row, const Stacks& stacks, Amounts& amounts) {
  Totals totals;
  totals.count = amounts.take(member(row, "count"));
  for (const auto& [key, value] : row.get_ref<const Parsed::object_t&>()) {
    const std::string_view name = key;
    if (name == "size_bytes") totals.bytes = amounts.take(value);
    if (name == "time_ns") totals.time_ns = amounts.take(value);
    if (name == "longest_ns") totals.longest_ns = number(value);
    if (name != "meters" && name != "sites") continue;
    for (const Parsed& element : list(value)) {
      if (name == "meters") {
        totals.meters.push_back(amounts.take(element));
      } else {
        totals.sites.push_back(
            {stacks[index_below<std::size_t>(list(element, 2)[0], stacks.size())], amounts.take(element[1])});
      }
    }
  }
  return totals;
}

VisitGroup group_from(const Parsed& json, const Table& table, Amounts& amounts) {
  VisitGroup group{amounts.take(member(json, "times")), {}, number(member(json, "last")), {}};
  for (const Parsed& range : list(member(json, "listed"))) {
    group.listed.add(number(list(range, 2)[0]), number(range[1]));
  }
  for (const Parsed& cell : list(member(json, "cells"))) {
    const auto row = index_below<RowIndex>(list(cell, 2)[0], table.rows().size());
    const bool negative = cell[1].is_number_integer() && !cell[1].is_number_unsigned();
    const std::int64_t size = negative ? amounts.take(0 - cell[1].get<std::uint64_t>()) : amounts.take(cell[1]);
    group.cells.push_back({row, negative ? -size : size});
  }
  return group;
}

Visits visits_from(const Parsed& json, const Table& table, Amounts& amounts) {
  Visits visits;
  visits.count = number(member(json, "count"));
  visits.of_region = member(json, "of_region").get<bool>();
  visits.of_mark = member(json, "of_mark").get<bool>();
  visits.on_several_threads = member(json, "on_several_threads").get<bool>();
  for (const Measure measure : both_measures) {
    const Parsed& groups = member(json, measure_names[static_cast<std::size_t>(measure)]);
    visits.too_varied[measure] = groups.is_null();
    if (groups.is_null()) continue;
    for (const Parsed& group : list(groups)) visits.groups[measure].push_back(group_from(group, table, amounts));
  }
  return visits;
}

template <class Read>
auto translating_errors(const Read& read) {
  try {
    return read();
  } catch (const Parsed::parse_error& error) {
    throw Error("it is cut short or is not JSON, at byte " + std::to_string(error.byte));
  } catch (const Parsed::exception& error) {
    throw Error("a value is of the wrong type: " + shorten(printable(error.what()), 120));
  }
}

}  // namespace

ReportHeader read_report_header(std::istream& in) {
  struct Enough : std::exception {};
  const std::set<std::string> keys = {"format", "version", "job", "rank", "ranks", "started_unix_ns", "complete"};
  return translating_errors([&] {
    Parsed found = Parsed::object();
    std::string key;
    const auto collect = [&](int depth, Parsed::parse_event_t event, Parsed& parsed) {
      constexpr int deepest = 16;
      if (depth > deepest) throw Error("it nests deeper than " + std::to_string(deepest) + " levels");
      if (depth == 1 && event == Parsed::parse_event_t::key) key = parsed.get<std::string>();
      if (depth == 1 && event == Parsed::parse_event_t::value && keys.count(key) != 0) found[key] = parsed;
      if (found.size() == keys.size()) throw Enough();
      return true;
    };
    try {
      [[maybe_unused]] const Parsed whole = Parsed::parse(in, collect);
    } catch (const Enough&) {  // NOLINT(bugprone-empty-catch): it is the only way to stop the parser.
    }
    check_format(found);
    const std::int64_t ranks = number(member(found, "ranks"), most_ranks);
    return ReportHeader{text(member(found, "job")), number(member(found, "rank"), ranks), ranks,
                        number(member(found, "started_unix_ns"), std::numeric_limits<std::int64_t>::max()),
                        member(found, "complete").get<bool>()};
  });
}

Table read_report(const std::string& text_of_file) {
  return translating_errors([&] {
    const Parsed report = Parsed::parse(text_of_file);
    check_format(report);
    Table table;
    table.run = run_from(report);
    const Stacks stacks = stacks_from(report);
    Amounts amounts;
    amounts.take(member(report, "elapsed_ns"));
    table.reserve(list(member(report, "rows")).size());
    for (const Parsed& row : member(report, "rows")) {
      const std::size_t place = table.rows().size();
      if (table.find_or_add(event_from(row, table)) != place) {
        throw Error("row " + std::to_string(place) + " repeats an earlier one");
      }
      table.totals(static_cast<RowIndex>(place)) = totals_from(row, stacks, amounts);
    }
    for (const Parsed& visits : list(member(report, "visits"))) {
      table.visits[text(member(visits, "name"))] = visits_from(visits, table, amounts);
    }
    return table;
  });
}

}  // namespace kbudget::detail
