#pragma once

#include <atomic>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <memory>
#include <string>
#include <vector>

#include "counting/fence_order.hpp"
#include "counting/memory_ledger.hpp"
#include "counting/observers.hpp"
#include "model/table.hpp"
#include "util/clock.hpp"

namespace kbudget::detail {

struct RecorderOptions {
  unsigned channels = all_channels & ~(1U << end_channel);
  Timing timing = Timing::off;
  bool capture_stacks = true;
  bool logs_order = false;                          ///< Whether to fill `Table::order`.
  std::size_t max_rows = 2'000'000;                 ///< For each thread.
  std::size_t max_bytes = std::size_t{850} << 20U;  ///< Of those rows.
  /// Named counters of the calling thread, such as hardware counters, summed for each region.
  std::vector<std::string> hardware_counters;
  std::function<void(std::vector<std::int64_t>&)> read_hardware_counters;
  /// Called at the first event of each row, with a table that has the regions around it and then the row.
  std::function<void(const Table&)> on_new_row;
  /// Called at the first hazard with each pair of stacks, on its thread.
  std::function<void(const Event&, const Site&)> on_new_hazard;
};

/// What the threads of one recorder share, from one reset to the next.
struct Recording {
  FenceOrder order;
  MemoryLedger ledger;
  /// The first regions entered on any thread. Left uninitialized, so that its pages cost nothing until they are used.
  std::unique_ptr<const Node*[]> entry_order{new const Node*[Table::max_entry_order]};  // NOLINT(*-avoid-c-arrays)
  alignas(64) std::atomic<std::size_t> entries{0};
};

}  // namespace kbudget::detail
