// What a GPU's driver would be asked to do. It knows nothing of Kokkos, so one library serves every release and build
// of it. All work is done when a call returns.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>

// CUDA's names for them.
struct CUstream_st;     // NOLINT(readability-identifier-naming)
struct cudaDeviceProp;  // NOLINT(readability-identifier-naming)

// Clang would make one call of those in two branches.
#if __has_cpp_attribute(clang::nomerge)
#define KBUDGET_KEEPS_ITS_LINE [[clang::nomerge]]
#else
#define KBUDGET_KEEPS_ITS_LINE
#endif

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

/// Iterations or teams of a kernel, from `begin` up to `end`. The first of all is 0.
struct Units {
  std::int64_t begin;
  std::int64_t end;

  [[nodiscard]] bool empty() const { return end <= begin; }
};

/// The indices that iterations stand for.
struct IndexSpace {
  std::size_t rank;
  std::array<std::int64_t, 8> lower;
  std::array<std::int64_t, 8> extents;
  bool is_first_fastest;
};

/// Device code, and what it is called with.
struct Code {
  /// The rest is for teams. A thread's `place` is its rank times the number of lanes, and its lane.
  void (*run)(const void* context, int team, int place, char* fast_scratch, char* slow_scratch);
  const void* context;
};

/// What one CPU thread runs of a kernel. It is one of three things.
struct Work {
  enum class Kind : std::uint8_t {
    /// One call.
    single,
    /// A call takes pieces from `next_iterations`. While one iteration waits, another call may take the later ones.
    iterations,
    /// The same with one call only.
    iterations_in_order,
    /// A call for each lane of each thread of each team. They take turns on the CPU thread.
    teams,
  };

  Kind kind;
  Code code;
  Units units{0, 1};
  std::int64_t piece_size = 1;
  const IndexSpace* indices = nullptr;
  int team_size = 1;
  int lanes = 1;
  std::array<std::size_t, 2> scratch_bytes{};
};

/// Each CPU thread that runs a part of the kernel, the launching one too, does so through this. All of it comes after
/// the kernel's earlier calls.
void run_worker(int rank, const Work& work);
/// Whether the caller is device code. That is constant in each function, since only `run_worker` enters such code.
[[gnu::const]] bool is_in_kernel() noexcept;
/// Within a kernel: the rank of its CPU thread.
int running_worker() noexcept;
/// Within a kernel: a number below `resident_threads` that no other running thread has.
int hardware_thread_id() noexcept;
/// Within a kernel: where to look for a free token. In a checked one it differs from call to call, as on a GPU, so that
/// a token puts no iterations in order by chance.
int first_token_to_try() noexcept;
/// Empty at the end. No piece crosses a multiple of the `piece_size`.
Units next_iterations();

/// A place in the source where threads wait for each other.
struct Meeting {
  const void* operation;
  int line;
};
/// Returns when each running thread of the team has come to a meeting. The first to go on gets what each place offered,
/// which is null for one that is not at the same meeting; the others get null. The first then calls
/// `join_lanes(false)`.
KBUDGET_KEEPS_ITS_LINE void* const* meet_team(Meeting meeting, void* offer);
/// The same among the lanes of a thread.
KBUDGET_KEEPS_ITS_LINE void* const* meet_lanes(Meeting meeting, void* offer);
/// Around code in which each lane of a thread has its own share. They are for threads that have several.
void divide_lanes(bool waits);
void join_lanes(bool waits);

/// Within a kernel: `copy` is what has become of its own copy of its functor.
void compare_functor(const void* copy, const void* functor, std::size_t bytes);
/// Within a kernel: writes a reduction's or scan's result, in any memory, as the last of the kernel's work.
void store_result(void* to, const void* value, std::size_t bytes);
/// After a kernel: its result is in host memory, where Kokkos does not promise it before the stream's next fence.
void note_result_on_host(const void* result, std::size_t bytes);
/// Within a kernel: this host memory stands in for the device's registers.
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
/// The program has cleared the marks of the DualView that has this side.
void clear_sync_state(const void* side);

/// A new View in any memory space. `strides` are in elements, and null if its layout has none.
struct NewView {
  const void* data;
  std::size_t span;
  std::size_t element_bytes;
  bool has_numbers;
  std::size_t rank;
  const std::size_t* extents;
  const std::size_t* strides;
};
void describe_view(const NewView& view);
/// A View is about to give an element for an index past its extent. Each of its `rank` indices follows with its extent,
/// as `std::int64_t`. It has effects, but none that the caller could see, and returns 0.
[[gnu::const, gnu::cold]] int note_bad_index(const volatile void* data, std::ptrdiff_t offset_bytes,
                                             std::size_t element_bytes, int rank, ...) noexcept;

}  // namespace kbudget::detail::gpu::driver
