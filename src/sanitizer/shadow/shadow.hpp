#pragma once

#include "sanitizer/shadow/allocations.hpp"
#include "sanitizer/shadow/dual_views.hpp"
#include "sanitizer/shadow/places.hpp"
#include "sanitizer/shadow/unfinished_work.hpp"

namespace kbudget::detail {

/// What is known of each byte, and what is ordered before what. A check sees it as it was before the use.
struct Shadow {
  Places places;
  Allocations allocations;
  UnfinishedWork unfinished{places};
  DualViews dual_views;
};

}  // namespace kbudget::detail
