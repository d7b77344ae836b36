// What a GPU's driver would be asked to do. It knows nothing of Kokkos, and all work is done when a call returns.
#pragma once

#include <cstddef>
#include <cstdint>

#include "iterations.hpp"

namespace kbudget::detail::gpu::driver {

enum class MemoryKind : std::uint8_t { device, shared, pinned };

/// A queue of work: one instance of the execution space. It is the instance's number in Kokkos Tools' events.
using InstanceId = std::uint32_t;
inline constexpr InstanceId default_instance = 1;

struct Allocation {
  MemoryKind kind;
  const char* space;
  const char* label;
  std::size_t bytes;
  /// How many of the first bytes are Kokkos' header, which it reads and writes by copies of its own.
  std::size_t header_bytes;
};

/// Memory aligned to 256 bytes, or null if there is not enough. `bytes` is not 0.
void* allocate(const Allocation& allocation);
/// Waits for the whole device first, as cudaFree does.
void deallocate(MemoryKind kind, void* memory, std::size_t bytes);

InstanceId create_instance();
/// Does not wait for the instance's work.
void destroy_instance(InstanceId instance);

struct Kernel {
  InstanceId instance;
  /// The copy of the functor that the iterations read.
  const void* functor;
  std::size_t functor_bytes;
};

/// The launching thread calls these around each kernel that has work. Kernels run one at a time.
/// Kokkos Tools got the kernel's label just before, except for a sort or a node of a graph.
void begin_kernel(const Kernel& kernel);
void end_kernel(InstanceId instance);
/// Each thread that runs a part of the kernel, the launching one too, calls these around its part.
void begin_kernel_thread();
void end_kernel_thread();
/// Within a kernel: writes a reduction's or scan's result, in any memory, as the last of the kernel's work.
void store_result(InstanceId instance, void* to, const void* value, std::size_t bytes);
/// After a kernel: its result is in host memory, where Kokkos does not promise it before the instance's next fence.
void note_result_on_host(InstanceId instance, const void* result, std::size_t bytes);
/// Within a kernel: this host memory stands in for the device's registers or scratch.
void note_own_memory(const void* memory, std::size_t bytes);

/// Copies in the order of no instance, and waits for the copy alone.
void copy(void* to, const void* from, std::size_t bytes);
void copy_async(InstanceId instance, void* to, const void* from, std::size_t bytes);
void zero_async(InstanceId instance, void* to, std::size_t bytes);

void fence_instance(InstanceId instance);
void fence_device();

/// The two sides of a DualView, each `bytes` long. `marks` are its two counters of modifications, or null.
void pair_dual_view(const void* host, const void* device, std::size_t bytes, const unsigned* marks);

}  // namespace kbudget::detail::gpu::driver
