#pragma once

#include "sanitizer/shadow/use.hpp"

namespace kbudget::detail::sanitizer {

/// The host memory that stands in for a launch's arguments, registers, scratch and heap.
struct StandInMemory {
  ByteRange closure;
  const ByteMap& of_launch;
  const ByteMap& lasting;
};

/// Drops the accesses that a GPU would make to such memory or to constants, and adds the possible results.
void complete_footprint(Footprint& footprint, const StandInMemory& own, const Allocations& allocations);

}  // namespace kbudget::detail::sanitizer
