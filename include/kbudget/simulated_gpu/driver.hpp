// What a GPU's driver would be asked to do. It knows nothing of Kokkos, so one library serves every release and build
// of it. All work is done when a call returns.
#pragma once

#include <cstddef>
#include <cstdint>

// CUDA's names for them.
struct CUstream_st;     // NOLINT(readability-identifier-naming)
struct cudaDeviceProp;  // NOLINT(readability-identifier-naming)

namespace kbudget::detail::gpu {

/// The limits of the device, which are those of an NVIDIA A100.
inline constexpr int multiprocessors = 108;
inline constexpr int threads_per_multiprocessor = 2048;
inline constexpr int resident_threads = multiprocessors * threads_per_multiprocessor;
inline constexpr int max_team_size = 1024;
/// The most threads, with all their lanes, that a policy's LaunchBounds leave to a team or a tile.
template <class Policy, int bound = static_cast<int>(Policy::launch_bounds::maxTperB)>
inline constexpr int max_threads_of = bound > 0 && bound < max_team_size ? bound : max_team_size;
inline constexpr int warp_size = 32;
inline constexpr std::size_t shared_bytes_per_team = std::size_t{48} * 1024;
/// For a kernel that asks for more. The driver keeps some of it.
inline constexpr std::size_t largest_shared_bytes_per_team = std::size_t{163} * 1024;
inline constexpr std::size_t reserved_shared_bytes_per_team = 1024;
/// A variable that is declared `__device__` is known by this alignment, which functions accept too.
inline constexpr std::size_t device_variable_alignment = 16384;

}  // namespace kbudget::detail::gpu

namespace kbudget::detail::gpu::driver {

enum class MemoryKind : std::uint8_t { device, shared, pinned };

constexpr const char* space_name(MemoryKind kind) {
  if (kind == MemoryKind::shared) return "SimulatedGPUShared";
  return kind == MemoryKind::pinned ? "SimulatedGPUPinned" : "SimulatedGPU";
}

/// A queue of work. It is also the number that instances on that stream have in Kokkos Tools' events.
using StreamId = std::uint32_t;
/// In a fence's event, these stand for the whole device, and for a wait that finishes no stream.
inline constexpr StreamId all_streams = 0;
inline constexpr StreamId no_stream = 0xFFFFFF;

/// How the driver's own events reach Kokkos Tools.
struct Tools {
  struct Memory {
    const char* space;
    const char* label;
    const void* address;
  };

  void (*allocate)(Memory memory, std::size_t bytes);
  void (*deallocate)(Memory memory, std::size_t bytes);
  void (*begin_copy)(Memory to, Memory from, std::size_t bytes);
  void (*end_copy)();
  std::uint64_t (*begin_fence)(const char* label, StreamId stream);
  void (*end_fence)(std::uint64_t handle);
};

/// Kokkos calls these once each. As the default space, it ends a program that has parts of a CPU build too.
void initialize(const Tools& tools, bool is_default_space);
void finalize();
bool is_initialized();
const cudaDeviceProp& device_properties();
/// For a program that was built for an MPI that cannot use device memory.
void assume_mpi_without_gpu();
/// Whether a counter or kbudget's tool would hear of a hazard.
bool are_hazards_reported();

/// Memory aligned to 256 bytes, or null if there is not enough. `bytes` is not 0. The first `header_bytes` are Kokkos'.
void* allocate(MemoryKind kind, const char* label, std::size_t bytes, std::size_t header_bytes);
/// Waits for the whole device first, as cudaFree does.
void deallocate(void* memory);

/// What the copies of one kbudget::SimulatedGPU share.
class Instance;
Instance& default_instance();
/// An instance on a new stream, or on a given one, which it destroys if it `owns` it. Null if that is no stream.
Instance* create_instance();
Instance* create_instance(CUstream_st* stream, bool owns);
/// Does not wait for the instance's work.
void destroy_instance(Instance* instance);
StreamId stream_id(const Instance& instance) noexcept;
CUstream_st* stream_handle(const Instance& instance) noexcept;
/// `no_stream` if the handle is none.
StreamId stream_id(CUstream_st* stream);

/// The CUDA backend keeps buffers for each instance, and a tool sees them grow. These make the same events.
void reserve_functor_buffer(Instance& instance, std::size_t bytes);
void reserve_reduction_buffers(Instance& instance, std::size_t value_bytes);
void reserve_team_scratch(Instance& instance, std::size_t bytes);

/// A kernel's own copy of its functor and policy. It is on the stack, and all variables of the kernel lie below it.
struct Closure {
  const void* first;
  std::size_t bytes;
};
/// As CUDA passes a kernel's arguments: byte by byte, and as no access of the program.
void copy_closure(void* to, const void* from, std::size_t bytes);

struct Kernel {
  StreamId stream;
  Closure closure;
  /// Of a kernel that Kokkos Tools did not get just before, such as a sort.
  const char* own_label = nullptr;
};

/// Whether the accesses of kernels are checked. Then only the launching thread may run them.
bool checks_accesses();
/// The launching thread calls these around each kernel that has work. Kernels run one at a time.
void begin_kernel(const Kernel& kernel);
void end_kernel();
/// Each CPU thread that runs a part of the kernel, the launching one too, calls `work(context, rank)` through this.
void run_worker(int rank, void (*work)(const void* context, int rank), const void* context);
/// Whether the caller is device code. That is constant in each function, since only `run_worker` enters such code.
[[gnu::const]] bool is_in_kernel() noexcept;
/// Within a kernel: a number below `resident_threads` that no other running thread has.
int hardware_thread_id() noexcept;
/// Within a kernel: its stream.
StreamId running_stream() noexcept;
/// Within a kernel: memory for the scratch of the teams that the calling thread runs, until its next call.
char* worker_scratch(std::size_t bytes);
/// Calls `thread(context, rank)` for each rank of a team, on the calling CPU thread. They take turns at meet_team().
void run_team(int team_size, void (*thread)(const void* context, int rank), const void* context);
/// Returns when each running thread of the team has called it. The first to go on gets what each rank offered, which
/// is null for a rank that has ended; the others get null.
void* const* meet_team(void* offer);
/// Within a kernel: writes a reduction's or scan's result, in any memory, as the last of the kernel's work.
void store_result(void* to, const void* value, std::size_t bytes);
/// After a kernel: its result is in host memory, where Kokkos does not promise it before the stream's next fence.
void note_result_on_host(const void* result, std::size_t bytes);
/// Within a kernel: this host memory stands in for the device's registers or scratch.
void note_own_memory(const void* memory, std::size_t bytes);

/// Copies as cudaMemcpy does, but makes no event.
void copy(void* to, const void* from, std::size_t bytes);
/// Copies on a stream of its own, and waits for that alone.
void copy_and_wait(void* to, const void* from, std::size_t bytes);
void copy_async(StreamId stream, void* to, const void* from, std::size_t bytes);
/// Copies what Kokkos keeps before a View's data, which is in no order and no hazard.
void copy_header(void* to, const void* from, std::size_t bytes);
void fill_async(StreamId stream, void* to, int byte, std::size_t bytes);

/// Waits for a stream or `all_streams`. Kokkos Tools sees a fence if there is a label.
void fence(StreamId stream, const char* label);

/// The two sides of a DualView, each `bytes` long. `marks` are its two counters of modifications, or null.
void pair_dual_view(const void* host, const void* device, std::size_t bytes, const unsigned* marks);

}  // namespace kbudget::detail::gpu::driver
