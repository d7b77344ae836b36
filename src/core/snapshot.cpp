#include "core/snapshot.hpp"

#include <algorithm>
#include <unordered_map>
#include <utility>

namespace kbudget::detail {
namespace {

// Each node's totals once the events that others amend have moved there, with their share of the time.
std::unordered_map<const Node*, Totals> amended_totals(const ThreadLog& log) {
  std::unordered_map<const Node*, Totals> amended;
  const auto totals_of = [&](const Node& node) -> Totals& {
    return amended.try_emplace(&node, node.totals).first->second;
  };
  for (const Node& node : log.nodes()) {
    if (node.amends == nullptr || node.totals.count == 0) continue;
    Totals& before = totals_of(*node.amends);
    const double share = static_cast<double>(node.totals.count) / static_cast<double>(node.amends->totals.count);
    const auto moved_ns = static_cast<std::int64_t>(share * static_cast<double>(before.time_ns));
    before.count -= node.totals.count;
    before.bytes -= node.totals.bytes;
    before.time_ns -= moved_ns;
    totals_of(node).time_ns += moved_ns;
  }
  return amended;
}

class Snapshot {
 public:
  explicit Snapshot(Table& table) : table_(table) {}

  void add_log(const ThreadLog& log) {
    std::vector<RowIndex>& rows = rows_by_log_.emplace_back();
    add_rows(log, rows);
    add_visits(log, rows);
    Run& run = table_.run;
    for (std::string& region : log.open_regions()) run.open_regions.push_back(std::move(region));
  }

  void add_shared(const Recording& recording) {
    const std::size_t entries = std::min(recording.entries.load(), Table::max_entry_order);
    table_.entry_order.resize(entries);
    for (std::size_t i = 0; i < entries; ++i) table_.entry_order[i] = row_of(*recording.entry_order[i]);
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
    const std::unordered_map<const Node*, Totals> amended = amended_totals(log);
    rows.assign(log.nodes().size(), top_level);
    for (const Node& node : log.nodes()) {
      const auto revised = amended.find(&node);
      const Totals& totals = revised == amended.end() ? node.totals : revised->second;
      if (totals.count == 0 && !node.region) continue;
      Event event = node.event;
      event.region = rows[node.parent->index];
      rows[node.index] = table_.find_or_add(std::move(event));
      table_.totals(rows[node.index]).add(totals);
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
      table_.visits[name].append(visits);
      table_.visits[name].on_several_threads = true;
    }
  }

  static void renumber(std::vector<Cell>& cells, const ThreadLog& log, const std::vector<RowIndex>& rows) {
    for (std::size_t i = 0, size = cells.size(); i < size; ++i) {
      const Cell cell = cells[i];
      if (const Node* amends = log.nodes()[cell.row].amends) cells.push_back({rows[amends->index], -cell.value});
      cells[i].row = rows[cell.row];
    }
    const auto amended_away = [](const Cell& cell) { return cell.row == top_level; };
    cells.erase(std::remove_if(cells.begin(), cells.end(), amended_away), cells.end());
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
