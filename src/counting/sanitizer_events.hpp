#pragma once

#include <cstdint>

#include "counting/sanitizer_interface.hpp"
#include "model/table.hpp"

// The recorder's side of memory tracking.

namespace kbudget::detail {

/// Passes hazards on to the observers from now on.
void begin_tracking();

/// How much of this process's use of memory is seen.
MemoryTracking memory_tracking();

/// Brackets the work of a copy, fill or initialization on this thread. `settle` is as in `KbudgetSanitizer`.
void begin_tracked_write(const void* to, const void* from, std::int64_t bytes, bool is_initialization, void* ticket,
                         void (*settle)(void*, Waste));
/// Kokkos ends an initialization as a kernel, and may launch kernels within a copy.
void end_tracked_write(bool as_kernel);

}  // namespace kbudget::detail
