#pragma once

#include <cstdint>
#include <memory>
#include <vector>

#include "counting/fence_order.hpp"
#include "counting/kernel_steps.hpp"
#include "counting/repeat.hpp"
#include "counting/visit_series.hpp"
#include "model/kokkos_names.hpp"
#include "model/table.hpp"
#include "stacks/stack_cache.hpp"

namespace kbudget::detail {

/// What a region's node needs besides.
struct RegionState {
  Node* next_after = nullptr;              ///< What followed its last end.
  std::int64_t* visits_of_name = nullptr;  ///< Shared by the paths of this thread that end in the same label.
  std::int64_t visit = 0;                  ///< The number of the current or last one.
  std::size_t depth = 0;
  VisitSeries series;
  std::int64_t entered_ns = 0;
  std::vector<std::int64_t> entered_hardware_counters;
};

/// The stretches of one thread that end with marks of one name.
struct MarkState {
  std::int64_t count = 0;
  VisitSeries series;
};

/// A row while one thread is counting it: a node of that thread's region tree.
struct Node {
  Node* next = nullptr;   ///< What followed it last time: the guess for the next event.
  std::uint64_t tag = 0;  ///< The callback and its numeric argument.
  Node* parent = nullptr;
  std::uint64_t signature_weight = 0;  ///< Its term in a `Signature`.
  std::uintptr_t repeat_key = 0;       ///< Of the events that may take the fast path, or 0.
  std::unique_ptr<Repeat> repeat;
  const StackCache::Entry* last_stack = nullptr;
  Site* last_site = nullptr;      ///< Of that stack, in `totals`.
  std::int64_t traced_count = 0;  ///< The rest of `totals.count` took the fast path, and is not in that site yet.
  std::int64_t touched_at = 0;    ///< This and the next two belong to `RecentNodes`.
  Node* newer = nullptr;
  Node* older = nullptr;
  Node* plain = nullptr;  ///< The node for the same callback arguments with no cause; maybe itself.
  const Node* cause = nullptr;
  Node* reclassifies = nullptr;  ///< If set, each event here revises one that was counted there, and is not a new one.
  FenceOrder::Lane* lane = nullptr;
  FenceRole role = FenceRole::ordinary;
  bool runs_on_device = false;  ///< Of a copy, fill or allocation.
  bool may_initialize = false;  ///< Of a kernel.
  std::uint32_t log_number = 0;
  RowIndex index = 0;
  std::unique_ptr<RegionState> region;
  MarkState* mark = nullptr;
  KernelStep* step = nullptr;
  Totals totals;
  Event event;  ///< Without its region. Never changes, so other threads may read it.

  /// The fast paths leave it to the long way to bring a node into the next generation.
  void leave_generation() { repeat_key = 0; }
};

}  // namespace kbudget::detail
