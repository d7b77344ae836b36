#include "counting/snapshot.hpp"

#include <algorithm>
#include <unordered_map>
#include <utility>

namespace kbudget::detail {
namespace {

// Waste is counted late, when it is no longer known what came before an unmatched pop.
void take_over_wasted_part(Totals& wasted, Totals& all) {
  wasted.unplaced_count = std::min(wasted.count, all.unplaced_count);
  wasted.unplaced_bytes = std::min(wasted.bytes, all.unplaced_bytes);
  for (const Site& site : wasted.sites) all.site(site.stack).hits -= site.hits;
  all.sites.erase(std::remove_if(all.sites.begin(), all.sites.end(), [](const Site& site) { return site.hits <= 0; }),
                  all.sites.end());
}

// Each node's totals once the events that others amend have moved there, with their share of the time.
std::unordered_map<const Node*, Totals> reclassified_totals(const ThreadLog& log) {
  std::unordered_map<const Node*, Totals> reclassified;
  const auto totals_of = [&](const Node& node) -> Totals& {
    return reclassified.try_emplace(&node, node.totals).first->second;
  };
  for (const Node& node : log.nodes()) {
    if (node.reclassifies == nullptr || node.totals.count == 0) continue;
    Totals& before = totals_of(*node.reclassifies);
    const double share = static_cast<double>(node.totals.count) / static_cast<double>(node.reclassifies->totals.count);
    const auto moved_ns = static_cast<std::int64_t>(share * static_cast<double>(before.time_ns));
    if (node.event.waste != Waste::none) take_over_wasted_part(totals_of(node), before);
    before.count -= node.totals.count;
    before.bytes -= node.totals.bytes;
    before.unplaced_count -= node.totals.unplaced_count;
    before.unplaced_bytes -= node.totals.unplaced_bytes;
    before.time_ns -= moved_ns;
    totals_of(node).time_ns += moved_ns;
  }
  return reclassified;
}

class Snapshot {
 public:
  explicit Snapshot(Table& table) : table_(table) {}

  void add_log(const ThreadLog& log) {
    std::vector<RowIndex>& rows = rows_by_log_.emplace_back();
    add_rows(log, rows);
    add_visits(log, rows);
    if (log.order_log() != nullptr) add_order(log, rows);
    RunInfo& run = table_.run;
    run.unmatched_pops += log.unmatched_pops();
    for (std::string& region : log.open_regions()) run.open_regions.push_back(std::move(region));
  }

  void add_shared(const Recording& recording) {
    const std::size_t entries = std::min(recording.entries.load(), Table::max_entry_order);
    table_.entry_order.resize(entries);
    for (std::size_t i = 0; i < entries; ++i) table_.entry_order[i] = row_of(*recording.entry_order[i]);
    table_.run.peak_offset_bytes = recording.ledger.peak_offset_bytes();
    recording.ledger.for_each_held([&](Kind kind, const Node& node, const MemoryLedger::Amount& held) {
      Event event = table_.event(row_of(node));
      event.kind = kind;
      Totals totals;
      totals.count = held.count;
      totals.bytes = held.bytes;
      totals.sites = node.totals.sites;
      table_.totals(table_.find_or_add(std::move(event))).add(totals);
    });
  }

 private:
  void add_rows(const ThreadLog& log, std::vector<RowIndex>& rows) {
    const std::unordered_map<const Node*, Totals> reclassified = reclassified_totals(log);
    rows.assign(log.nodes().size(), top_level);
    for (const Node& node : log.nodes()) {
      const auto revised = reclassified.find(&node);
      const Totals& totals = revised == reclassified.end() ? node.totals : revised->second;
      if (totals.count == 0 && !node.region) continue;
      Event event = node.event;
      event.region = rows[node.parent->index];
      rows[node.index] = table_.find_or_add(std::move(event));
      table_.totals(rows[node.index]).add(totals);
      // If all of a node's events were wasted, whatever names it means this row.
      if (node.event.waste != Waste::none && rows[node.reclassifies->index] == top_level) {
        rows[node.reclassifies->index] = rows[node.index];
      }
    }
  }

  void add_visits(const ThreadLog& log, const std::vector<RowIndex>& rows) {
    std::unordered_map<std::string, Visits> by_name = log.visits();
    for (auto& [name, visits] : by_name) {
      for (const Measure measure : both_measures) {
        for (VisitGroup& group : visits.groups[measure]) renumber(group.cells, log, rows);
      }
    }
    table_.visits.merge(by_name);
    for (const auto& [name, visits] : by_name) {
      if (table_.visits[name].append(visits)) table_.visits[name].on_several_threads = true;
    }
  }

  // A node whose events were all revised has no row, and so takes that of a node that revised them.
  void add_order(const ThreadLog& log, std::vector<RowIndex> rows) {
    for (auto node = log.nodes().rbegin(); node != log.nodes().rend(); ++node) {
      if (node->reclassifies != nullptr && rows[node->reclassifies->index] == top_level) {
        rows[node->reclassifies->index] = rows[node->index];
      }
    }
    log.order_log()->export_to(table_.order, [&](const Node& node) { return rows[node.index]; });
  }

  static void renumber(std::vector<Cell>& cells, const ThreadLog& log, const std::vector<RowIndex>& rows) {
    for (std::size_t i = 0, size = cells.size(); i < size; ++i) {
      const Cell cell = cells[i];
      if (const Node* reclassifies = log.nodes()[cell.row].reclassifies)
        cells.push_back({rows[reclassifies->index], -cell.value});
      cells[i].row = rows[cell.row];
    }
    const auto reclassified_away = [](const Cell& cell) { return cell.row == top_level; };
    cells.erase(std::remove_if(cells.begin(), cells.end(), reclassified_away), cells.end());
  }

  [[nodiscard]] RowIndex row_of(const Node& node) const { return rows_by_log_[node.log_number][node.index]; }

  Table& table_;
  std::vector<std::vector<RowIndex>> rows_by_log_;
};

}  // namespace

void take_snapshot(const std::vector<const ThreadLog*>& logs, const Recording& recording, Table& table) {
  Snapshot snapshot(table);
  std::size_t most_nodes = 0;
  for (const ThreadLog* log : logs) most_nodes = std::max(most_nodes, log->nodes().size());
  table.reserve(most_nodes);
  for (const ThreadLog* log : logs) snapshot.add_log(*log);
  snapshot.add_shared(recording);
}

}  // namespace kbudget::detail
