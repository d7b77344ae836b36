#include "output/profile_json.hpp"

#include <set>

#include "findings/findings.hpp"
#include "model/kokkos_names.hpp"
#include "output/findings_json.hpp"
#include "output/findings_text.hpp"
#include "run_files/json_values.hpp"
#include "stacks/source_lines.hpp"

namespace kbudget::detail {
namespace {

Json stats_to_json(const RankStats& stats, const Profile& profile) {
  return {{"total", stats.total()},
          {"min", stats.least(profile.ranks())},
          {"max", stats.most()},
          {"worst_rank", stats.worst_rank()}};
}

Json figures_to_json(const std::vector<RankStats>& figures, const Profile& profile) {
  const RunInfo& run = profile.merged().run;
  Json out;
  for (const auto& [figure, name, query] : counted_figures()) {
    if (figure != mpi_calls_figure || run.mpi_calls_observed) out[name] = stats_to_json(figures[figure], profile);
  }
  if (run.timing != Timing::off) out["time_ns"] = stats_to_json(figures[time_figure], profile);
  for (std::size_t i = 0; i < run.meters.size() && first_meter_figure + i < figures.size(); ++i) {
    out["meters"][to_unicode(run.meters[i])] = stats_to_json(figures[first_meter_figure + i], profile);
  }
  return out;
}

void put_times(Json& out, const Totals& totals, const Profile& profile) {
  if (profile.merged().run.timing == Timing::off || totals.count == 0) return;
  out["time_ns"] = totals.time_ns;
  out["mean_ns"] = totals.time_ns / totals.count;
  out["longest_ns"] = totals.longest_ns;
}

Json event_to_json(const EventProfile& entry, const Profile& profile) {
  const Event& event = entry.event;
  Json out = {{"kind", json_of(event.kind)},
              {"label", to_unicode(event.label)},
              {"region", json_of(profile.merged().path(event.region))},
              {"count", stats_to_json(entry.count, profile)},
              {"size_bytes", entry.totals.bytes},
              {"implied", is_implied(event)}};
  if (!event.space.empty()) out["space"] = to_unicode(event.space);
  if (event.kind == Kind::fence) out["global"] = event.is_global_fence();
  if (event.kind == Kind::copy) {
    out["source_label"] = to_unicode(event.source_label);
    out["source_space"] = to_unicode(event.source_space);
  }
  put_times(out, entry.totals, profile);
  std::set<std::string> hints;
  out["lines"] = json_of(blame(entry.totals.sites, hints));
  return out;
}

Json region_to_json(const RegionProfile& region, std::size_t level, const Profile& profile) {
  Json out = {{"depth", level}};
  if (region.row != top_level) {
    const Row& row = profile.merged().rows()[region.row];
    out["label"] = to_unicode(row.event.label);
    out["visits"] = stats_to_json(region.visits, profile);
    put_times(out, row.totals, profile);
  }
  out["inclusive"] = figures_to_json(region.inclusive, profile);
  out["exclusive"] = figures_to_json(region.exclusive, profile);
  return out;
}

Json profile_to_json(const Profile& profile, std::size_t top, std::size_t depth) {
  const RunInfo& run = profile.merged().run;
  Json out = {{"backend", to_unicode(run.backend)},
              {"kokkos_version", to_unicode(run.kokkos_version)},
              {"ranks", profile.ranks()},
              {"timing", json_of(run.timing)},
              {"totals", figures_to_json(profile.region(top_level).inclusive, profile)},
              {"peak_bytes", stats_to_json(profile.peak_bytes(), profile)},
              {"open_regions", json_of(run.open_regions)}};
  if (const std::optional<Selection>& selection = profile.selection()) {
    const Query& query = selection->query();
    out["select"] = query.text();
    out[query.measure() == Measure::bytes ? "selected_bytes" : "selected"] =
        stats_to_json(selection->counts(), profile);
  }
  for (const char* key : {"findings", "kernels", "marks", "events", "regions"}) out[key] = Json::array();
  const LineIndex index(profile.run());
  if (const std::string unseen = describe_blind_spots(index, profile.selected()); !unseen.empty())
    out["not_seen"] = json_of(unseen);
  const std::vector<Finding> findings = find_problems(index, profile.selected());
  for (std::size_t i = 0; i < std::min(top, findings.size()); ++i) {
    out["findings"].push_back(finding_to_json(findings[i], index));
  }
  for (const auto& [place, count] : profile.kernels_by_place()) {
    const auto& [backend, device, threads] = place;
    out["kernels"].push_back({{"backend", backend},
                              {"device", device},
                              {"threads", threads > 0 ? Json(threads) : Json()},
                              {"count", count}});
  }
  for (const auto& [name, count] : profile.marks()) {
    out["marks"].push_back({{"label", to_unicode(name)}, {"count", count}});
    if (run.elapsed_ns > 0) {
      out["marks"].back()["per_second"] = static_cast<double>(count) * 1e9 / static_cast<double>(run.elapsed_ns);
    }
  }
  const std::vector<const EventProfile*> events = profile.heaviest();
  for (std::size_t i = 0; i < std::min(top, events.size()); ++i) {
    out["events"].push_back(event_to_json(*events[i], profile));
  }
  for (const auto& [region, level] : profile.outline(top, depth)) {
    out["regions"].push_back(region_to_json(*region, level, profile));
  }
  return out;
}

}  // namespace

std::string profiles_to_json(const Profile* program, const std::vector<ShownTest>& tests, const std::string& failure,
                             std::size_t top, std::size_t depth) {
  Json out = {{"format", "kbudget-profile"}, {"version", 1}};
  if (!failure.empty()) out["failure"] = json_of(failure);
  if (program != nullptr) out.update(profile_to_json(*program, top, depth));
  for (const ShownTest& test : tests) {
    Json entry = {{"test", json_of(test.name)}, {"runs", test.times}};
    if (test.profile) {
      entry.update(profile_to_json(*test.profile, top, depth));
    } else {
      entry.update(test.fault.empty() ? Json{{"skipped", true}} : Json{{"fault", json_of(test.fault)}});
    }
    out["tests"].push_back(std::move(entry));
  }
  return lay_out(out);
}

}  // namespace kbudget::detail
