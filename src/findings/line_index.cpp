#include "findings/line_index.hpp"

#include <algorithm>
#include <cmath>

#include "model/kokkos_names.hpp"
#include "stacks/stack_pair.hpp"

namespace kbudget::detail {
namespace {

std::int64_t part_of(std::int64_t whole, std::int64_t part, std::int64_t parts) {
  return part == parts
             ? whole
             : std::llround(static_cast<double>(whole) * static_cast<double>(part) / static_cast<double>(parts));
}

LineCost cost_of(const std::vector<RowShare>& shares) {
  LineCost cost;
  std::int64_t inside_copies_ns = 0;
  std::int64_t of_copies_ns = 0;
  for (const RowShare& share : shares) {
    const Kind kind = share.event->kind;
    const bool copies = share.event->is_copy_or_fill();
    cost.copies += copies ? share.count : 0;
    cost.fences += kind == Kind::fence ? share.count : 0;
    cost.kernels += kind == Kind::kernel ? share.count : 0;
    cost.allocations += kind == Kind::allocation ? share.count : 0;
    cost.mpi_calls += kind == Kind::mpi_call ? share.count : 0;
    if (copies || kind == Kind::allocation || kind == Kind::mpi_call) cost.bytes += share.bytes;
    if (copies) {
      of_copies_ns += share.time_ns;
    } else if (kind != Kind::region) {
      (is_implied(*share.event) ? inside_copies_ns : cost.time_ns) += share.time_ns;
    }
  }
  // The time of a copy includes the fences and kernels that it implies.
  cost.time_ns += std::max(of_copies_ns, inside_copies_ns);
  return cost;
}

}  // namespace

LineIndex::LineIndex(const MergedRun& run) : run_(run) {
  const Table& table = run.table();
  for (RowIndex row = 0; row < table.rows().size(); ++row) {
    const Kind kind = table.event(row).kind;
    if ((kinds[kind].happens || kind == Kind::initialization) && table.rows()[row].totals.count > 0) add_row(row);
  }
  for (const Occurrence& event : table.order.events) resolve(event);
  for (const FenceBeforeCopy& pair : table.order.fences_before_copies) resolve(pair.fence), resolve(pair.copy);
  for (Line& line : lines_) line.cost = cost_of(line.shares);
}

LineNumber LineIndex::line_of(const Occurrence& event) const { return resolved_.at(key_of(event)).line; }

const HazardLines& LineIndex::hazard_lines_of(const Occurrence& event) const {
  return resolved_.at(key_of(event)).hazard;
}

HazardText LineIndex::describe_hazard(const Event& event, LineNumber line, const HazardLines& further) const {
  const auto place = [&](std::optional<LineNumber> it) { return it ? lines_[*it].blamed.place : ""; };
  const UseLines own = hazard_forms[event.hazard->form].is_within_kernel
                           ? UseLines{place(line)}
                           : UseLines{"", further.launch == line ? "" : place(further.launch)};
  return describe(*event.hazard, event.label, event.space, own,
                  UseLines::of(place(further.earlier), place(further.earlier_launch)), further.example);
}

std::pair<std::uint64_t, RowIndex> LineIndex::key_of(const Occurrence& event) const {
  // One access may make hazards on several Views, each with its own example.
  const Event& found = run_.table().event(event.row);
  return {event.stack ? event.stack->key : 0, found.hazard ? event.row : found.region};
}

const LineIndex::Resolved& LineIndex::resolve(const Occurrence& event) {
  const auto key = key_of(event);
  if (const auto known = resolved_.find(key); known != resolved_.end()) return known->second;
  const RowIndex region = run_.table().event(event.row).region;
  Resolved resolved = find_line(event.stack.get(), region);
  resolved.hazard.launch = resolved.line;
  if (event.stack && run_.table().event(event.row).hazard) {
    const auto line_at = [&](const CallStack& stack) { return find_line(&stack, region).line; };
    const auto [own, earlier] = split_stacks(*event.stack);
    resolved.hazard.launch = line_at(launch_of(own));
    for (const Site& site : run_.table().rows()[event.row].totals.sites) {
      if (site.stack->key == event.stack->key) resolved.hazard.example = site.example_or_none();
    }
    if (!earlier.addresses.empty()) {
      resolved.hazard.earlier = line_at(earlier);
      resolved.hazard.earlier_launch = line_at(launch_of(earlier));
    }
  }
  return resolved_.emplace(key, std::move(resolved)).first->second;
}

LineIndex::Resolved LineIndex::find_line(const CallStack* stack, RowIndex region) {
  const auto [entry, is_new_stack] = blamed_lines_.try_emplace(stack != nullptr ? stack->key : 0);
  if (is_new_stack && stack != nullptr) entry->second = blamed_line_of(*stack, hints_);
  BlamedLine blamed = entry->second;
  if (blamed.place.empty()) blamed.place = "somewhere in " + describe_path(run_.table().path(region));
  const auto [line, is_new] = by_place_.try_emplace({blamed.file, blamed.place}, lines_.size());
  if (is_new) lines_.push_back({blamed});
  return {line->second, blamed.via, blamed.kokkos_call};
}

// The sites of a row need not add up to its count: older reports traced a sample, and revised events stay in them.
void LineIndex::add_row(RowIndex row) {
  const auto& [event, totals] = run_.table().rows()[row];
  std::vector<Site> sites = totals.sites;
  std::int64_t hits = 0;
  for (const Site& site : sites) hits += site.hits;
  if (sites.empty()) sites.push_back({nullptr, hits = 1});
  for (const Site& site : sites) {
    const Resolved& resolved = resolve({row, site.stack});
    if (site.hits == 0) continue;
    std::vector<RowShare>& shares = lines_[resolved.line].shares;
    const auto route_of = [](const auto& it) { return std::tie(it.via, it.kokkos_call, it.hazard); };
    if (shares.empty() || shares.back().row != row || route_of(shares.back()) != route_of(resolved)) {
      shares.push_back({row, &event, resolved.via, resolved.kokkos_call, resolved.hazard});
    }
    RowShare& share = shares.back();
    const MergedRun::SiteSpread& spread = run_.spread(row, site.stack.get());
    share.count += part_of(totals.count, site.hits, hits);
    share.bytes += part_of(totals.bytes, site.hits, hits);
    share.time_ns += part_of(totals.time_ns, site.hits, hits);
    share.repeats = std::max(share.repeats, spread.most);
    share.ranks.add(spread.ranks);
  }
}

}  // namespace kbudget::detail
