// Observes the one kernel that runs at a time. Its device code runs on the launching thread alone.
#pragma once

#include <cstdint>

#include "kbudget/simulated_gpu/atomic_scope.hpp"
#include "sanitizer/shadow/access.hpp"
#include "sanitizer/shadow/byte_range.hpp"

namespace kbudget::detail::sanitizer {

/// Of the kernel that this thread launches next.
void name_kernel(const char* label);
/// Whether a kernel has run whose code lacks the hooks.
bool missed_a_kernel();

/// `closure` has the functor. It is on the stack, and all variables of the kernel lie below it.
void begin_kernel(std::uint32_t instance, ByteRange closure);
void end_kernel();
/// Calls `work(context, rank)` as device code of the running kernel.
void run_device_code(void (*work)(const void* context, int rank), const void* context, int rank);

/// A result of this thread's running or last kernel, which Kokkos does not promise before the instance's next fence.
void add_result(ByteRange to);
/// Host memory that stands in for the device's in the running kernel.
void add_own_memory(ByteRange range);
/// The same for all kernels, until it is removed. Call these two under the device's lock.
void add_lasting_device_memory(ByteRange range);
void remove_lasting_device_memory(ByteRange range);

/// For the hooks. `caller` is the return address of one.
void observe_kernel_access(ByteRange range, Access access, const void* caller);
void observe_kernel_atomic(ByteRange range, gpu::AtomicOperation operation, const void* caller);
void observe_kernel_fence();

}  // namespace kbudget::detail::sanitizer
