#pragma once

#include "sanitizer/shadow/allocations.hpp"
#include "sanitizer/shadow/device_arena.hpp"
#include "sanitizer/shadow/dual_views.hpp"
#include "sanitizer/shadow/known_memory.hpp"
#include "sanitizer/shadow/places.hpp"
#include "sanitizer/shadow/unfinished_work.hpp"

namespace kbudget::detail {

/// What is known of each byte, and what is ordered before what. A check sees it as it was before the use.
struct Shadow {
  Places places;
  Allocations allocations;
  UnfinishedWork unfinished{places};
  DualViews dual_views;
  DeviceArena arena;
  RangeMap<KnownMemory> blocks;  ///< The last allocation in each area of the arena, even if it is freed.
  ByteMap unwritten;             ///< Those of these bytes that still hold the poison are so.
};

}  // namespace kbudget::detail
