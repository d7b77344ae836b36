// Observes the one kernel that runs at a time.
#pragma once

#include <cstdint>

#include "simulated_gpu/tracking/byte_set.hpp"
#include "simulated_gpu/tracking/sampling.hpp"
#include "stacks/call_stack.hpp"

namespace kbudget::detail::tracking {

/// Of the kernel that this thread launches next.
void name_kernel(const char* label);
void renew_allowances();
/// Of the kernel that is launched from there, so that a hazard that it has a part in is counted each time.
void renew_allowance(const CallStack& launch);
/// Whether a kernel has run whose code lacks the hooks.
bool missed_a_kernel();

void begin_kernel(std::uint32_t instance, ByteRange functor);
void end_kernel();
/// A result of the running kernel.
void add_result(ByteRange to);
/// A result of this thread's last kernel, which Kokkos does not promise before the instance's next fence.
void add_late_result(std::uint32_t instance, ByteRange to);
/// Host memory that the running kernel may use. Any of its threads may call it.
void add_own_memory(ByteRange range);

void begin_kernel_thread();
void end_kernel_thread();
/// Ends the thread's stretch, and begins the next one unless `done` is `size`.
Stretch next_stretch(std::uint64_t done, std::uint64_t size);

}  // namespace kbudget::detail::tracking
