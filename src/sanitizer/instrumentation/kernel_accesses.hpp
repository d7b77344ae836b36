// Observes the one kernel that runs at a time. Its device code runs on the launching thread alone.
#pragma once

#include <cstdint>

#include "kbudget/simulated_gpu/atomic_scope.hpp"
#include "sanitizer/checks/bad_indices.hpp"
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
/// Whether the running kernel's next stage is checked. One that a kernel launches is not.
bool checks_stage();
/// The stage has run code that has hooks.
void note_hooks();
/// A kernel has left its own copy of its functor like this, and no hook may have seen why.
void compare_functor(ByteRange copy, Address original);

/// A result of this thread's running or last kernel, which Kokkos does not promise before the instance's next fence.
void add_result(ByteRange to);
/// Host memory that stands in for the device's in the running kernel.
void add_own_memory(ByteRange range);
/// The same for all kernels, until it is removed. Call these two under the device's lock.
void add_lasting_device_memory(ByteRange range);
void remove_lasting_device_memory(ByteRange range);
/// Likewise, for the stacks of threads.
void add_stack(ByteRange range);
void remove_stack(ByteRange range);

/// For the hooks. `caller` is the return address of one.
void observe_kernel_access(ByteRange range, Access access, const void* caller);
void observe_kernel_volatile(ByteRange range, Access access, const void* caller);
void observe_kernel_atomic(ByteRange range, gpu::AtomicOperation operation, const void* caller);
void observe_kernel_fence();
void observe_kernel_index(BadIndex index);

}  // namespace kbudget::detail::sanitizer
