#pragma once

#include <cstdint>
#include <memory>
#include <vector>

#include "core/fence_order.hpp"
#include "core/kokkos_names.hpp"
#include "core/table.hpp"
#include "core/visit_series.hpp"

namespace kbudget::detail {

/// What a region's node needs besides.
struct RegionState {
  Node* next_after = nullptr;              ///< What followed its last end.
  std::int64_t* visits_of_name = nullptr;  ///< Shared by the paths of this thread that end in the same label.
  std::int64_t visit = 0;                  ///< The number of the current or last one.
  VisitSeries series;
  std::int64_t entered_ns = 0;
  std::vector<std::int64_t> entered_meters;
};

/// The stretches of one thread that end with marks of one name.
struct MarkState {
  std::int64_t count = 0;
  VisitSeries series;
};

/// A row while one thread is counting it: a node of that thread's region tree.
struct Node {
  std::uint64_t tag = 0;  ///< The callback and its numeric argument.
  Node* parent = nullptr;
  Node* next = nullptr;            ///< What followed it last time: the guess for the next event.
  std::uint64_t salt = 0;          ///< Its term in a `Signature`.
  std::uint64_t known_depths = 0;  ///< One bit for each hashed stack depth at which it needs no more tracing.
  Node* plain = nullptr;           ///< The node for the same callback arguments with no cause; maybe itself.
  const Node* cause = nullptr;
  Node* amends = nullptr;  ///< If set, each event here revises one that was counted there, and is not a new one.
  FenceOrder::Lane* lane = nullptr;
  FenceRole role = FenceRole::ordinary;
  std::uint32_t log_number = 0;
  RowIndex index = 0;
  Node* first_child = nullptr;
  Node* sibling = nullptr;
  std::unique_ptr<RegionState> region;
  MarkState* mark = nullptr;
  Totals totals;
  Event event;  ///< Without its region. Never changes, so other threads may read it.
};

}  // namespace kbudget::detail
