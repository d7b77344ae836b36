#include <map>

#include "core/kokkos_names.hpp"
#include "report/json_values.hpp"
#include "report/process_report.hpp"
#include "report/report_names.hpp"

namespace kbudget::detail {
namespace {

class StackList {
 public:
  std::size_t index_of(const CallStack& stack) {
    const auto [entry, is_new] = indices_.try_emplace(&stack, stacks_.size());
    if (is_new) stacks_.push_back(stack.addresses);
    return entry->second;
  }

  [[nodiscard]] const std::vector<std::vector<std::uint64_t>>& stacks() const { return stacks_; }

  // Only those that some stack passes through, and the program.
  [[nodiscard]] Json modules() const {
    std::set<std::uint64_t> addresses;
    for (const auto& stack : stacks_) addresses.insert(stack.begin(), stack.end());
    Json list = Json::array();
    for (const Module& module : loaded_modules()) {
      if (!list.empty() && addresses.upper_bound(module.begin) == addresses.upper_bound(module.end)) continue;
      list.push_back({{"path", to_unicode(module.path)},
                      {"base", module.base},
                      {"begin", module.begin},
                      {"end", module.end},
                      {"modified_unix_ns", module.modified_ns}});
    }
    return list;
  }

 private:
  std::map<const CallStack*, std::size_t> indices_;
  std::vector<std::vector<std::uint64_t>> stacks_;
};

Json row_to_json(const Row& row, StackList& stacks) {
  const auto& [event, totals] = row;
  Json out = {{"kind", kind_names[static_cast<std::size_t>(event.kind)]},
              {"label", to_unicode(event.label)},
              {"count", totals.count}};
  const auto put_text = [&](const char* key, const std::string& text) {
    if (!text.empty()) out[key] = to_unicode(text);
  };
  const auto put_number = [&](const char* key, auto number) {
    if (number != decltype(number){}) out[key] = number;
  };
  if (event.region != top_level) out["region"] = event.region;
  put_text("space", event.space);
  put_text("source_label", event.source_label);
  put_text("source_space", event.source_space);
  put_text("cause", event.cause);
  if (event.backends != 0) out["backends"] = backends_in(event.backends);
  put_number("device", event.device);
  put_number("instance", event.instance);
  put_number("self_copy", event.self_copy);
  put_number("misplaced", event.misplaced);
  put_number("size_bytes", totals.bytes);
  put_number("time_ns", totals.time_ns);
  put_number("longest_ns", totals.longest_ns);
  if (!totals.meters.empty()) out["meters"] = totals.meters;
  for (const Site& site : totals.sites) out["sites"].push_back({stacks.index_of(*site.stack), site.hits});
  return out;
}

Json visits_to_json(const std::string& name, const Visits& visits) {
  Json out = {{"name", to_unicode(name)},
              {"count", visits.count},
              {"of_region", visits.of_region},
              {"of_mark", visits.of_mark},
              {"on_several_threads", visits.on_several_threads}};
  for (const Measure measure : both_measures) {
    Json groups = Json::array();
    for (const VisitGroup& group : visits.groups[measure]) {
      Json cells = Json::array();
      for (const Cell& cell : group.cells) cells.push_back({cell.row, cell.value});
      groups.push_back(
          {{"times", group.times}, {"last", group.last}, {"listed", group.listed.ranges()}, {"cells", cells}});
    }
    out[measure_names[static_cast<std::size_t>(measure)]] = visits.too_varied[measure] ? Json() : groups;
  }
  return out;
}

}  // namespace

std::string write_report(const ReportHeader& header, const Table& table) {
  const Run& run = table.run;
  Json out = {{"format", "kbudget-report"},
              {"version", report_format_version},
              {"job", to_unicode(header.job)},
              {"rank", header.rank},
              {"ranks", header.ranks},
              {"started_unix_ns", header.started_unix_ns},
              {"complete", header.complete},
              {"backend", to_unicode(run.backend)},
              {"kokkos_version", to_unicode(run.kokkos_version)},
              {"threads", run.threads},
              {"timing", timing_names[static_cast<std::size_t>(run.timing)]},
              {"elapsed_ns", run.elapsed_ns},
              {"mpi_calls_observed", run.mpi_calls_observed},
              {"faults", json_texts(run.faults)},
              {"open_regions", json_texts(run.open_regions)},
              {"meters", json_texts(run.meters)}};
  StackList stacks;
  Json rows = Json::array();
  for (const Row& row : table.rows()) rows.push_back(row_to_json(row, stacks));
  std::map<std::string, const Visits*> by_name;
  for (const auto& [name, visits] : table.visits) by_name[name] = &visits;
  Json visits = Json::array();
  for (const auto& [name, of_name] : by_name) visits.push_back(visits_to_json(name, *of_name));
  out["rows"] = std::move(rows);
  out["visits"] = std::move(visits);
  out["modules"] = stacks.modules();
  out["stacks"] = stacks.stacks();
  return lay_out(out);
}

}  // namespace kbudget::detail
