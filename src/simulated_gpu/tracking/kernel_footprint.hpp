#pragma once

#include "simulated_gpu/tracking/allocations.hpp"
#include "simulated_gpu/tracking/use.hpp"

namespace kbudget::detail {

/// All that was seen of one launch.
struct ObservedLaunch {
  Footprint accesses{};  ///< Those to its stack, its functor and constants too.
  ByteRange functor{};
  ByteSet own_memory{};  ///< What stands in for registers and scratch, though it is in host memory.
  bool is_complete = true;
  bool has_observed_iterations = false;
};

struct KernelFootprint {
  Footprint footprint;
  ByteSet host_memory;  ///< The part that a GPU could not reach.
};

/// Keeps the accesses that a GPU would make to memory.
///
/// Host memory counts if it is in a known allocation, or if the kernel took a pointer to it from its functor.
/// `follows_stored_pointers` is kept for each kernel, and is set once it uses memory that its functor does not hold.
KernelFootprint footprint_of(const ObservedLaunch& launch, const Allocations& allocations,
                             bool& follows_stored_pointers);

}  // namespace kbudget::detail
