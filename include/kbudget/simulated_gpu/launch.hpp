// What all kernels share: their launch, the CPU threads that run them, and the results of reductions.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <new>
#include <type_traits>
#include <utility>

#include "execution_space.hpp"

#ifdef KOKKOS_ENABLE_OPENMP
#include <omp.h>
#endif

namespace kbudget::detail::gpu {

using driver::Units;

/// One of the CPU threads that share a kernel's work.
struct Worker {
  int rank;
  int count;

  /// The parts are in the order of the ranks.
  [[nodiscard]] Units part_of(Units all) const {
    const std::int64_t size = std::max<std::int64_t>(all.end - all.begin, 0);
    const auto start = [&](std::int64_t part) {
      return all.begin + (size / count * part) + std::min(part, size % count);
    };
    return {start(rank), start(rank + 1)};
  }
};

/// As many as the host's execution space has threads if that is OpenMP, and otherwise 1. A kernel that is
/// checked has 1, so that it makes the same accesses in every run.
inline int worker_count() {
#ifdef KOKKOS_ENABLE_OPENMP
  if (omp_in_parallel() == 0 && !driver::checks_accesses())
    return std::min(omp_get_max_threads(), resident_threads / max_team_size);
#endif
  return 1;
}

/// Whether kernels are split as on a GPU: into many threads, lanes and partial results. Those that are not checked run
/// in the quickest way instead.
inline bool splits_like_gpu() {
#ifdef KBUDGET_TRACK_MEMORY
  return driver::checks_accesses();
#else
  return false;
#endif
}

/// Each of `count` workers runs its part of the work's units, in parallel.
[[gnu::noinline]] inline void run_workers(int count, const driver::Work& work) {
  const auto run = [&](int rank) {
    // Views that are copied in a kernel count no references, as on a GPU.
    const Kokkos::Impl::SharedAllocationDisableTrackingGuard untracked;
    driver::Work own = work;
    own.units = Worker{rank, count}.part_of(work.units);
    driver::run_worker(rank, own);
  };
  if (count == 1) {
    run(0);
    return;
  }
#ifdef KOKKOS_ENABLE_OPENMP
#pragma omp parallel for num_threads(count) schedule(static, 1)
#endif
  for (int rank = 0; rank < count; ++rank) run(rank);
}

/// Calls `launch(closure)` on a copy of `kernel`. That function is never inlined, so its variables lie below the copy,
/// apart from the host objects of its callers.
template <class Kernel>
[[gnu::noinline]] void launch_copy_of(const Kernel& kernel) {
  alignas(Kernel) std::byte bytes[sizeof(Kernel)];  // NOLINT(modernize-avoid-c-arrays)
  driver::copy_closure(bytes, std::addressof(kernel), sizeof(Kernel));
  std::launder(reinterpret_cast<const Kernel*>(bytes))->launch({bytes, sizeof(Kernel)});
}

/// Calls the `Body` at `context`. As on a GPU, all that can be is inlined, so its variables stay in registers.
template <class Body>
[[gnu::flatten]] void call_inlined(const void* context, int team, int place, char* fast_scratch, char* slow_scratch) {
  const Body& body = *static_cast<const Body*>(context);
  if constexpr (std::is_invocable_v<Body>) {
    body();
  } else {
    body(team, place, fast_scratch, slow_scratch);
  }
}

template <class Body>
driver::Code code_of(const Body& body) {
  return {call_inlined<Body>, std::addressof(body)};
}

/// Calls `work(functor)`. With the optimizer, that gets the functor's bytes as a local variable: unless its address
/// escapes, the compiler puts no hook on a load of a field, nor on a store.
template <class Functor, class Work>
KOKKOS_FORCEINLINE_FUNCTION void with_local_copy(const Functor& functor, const Work& work) {
#ifdef __OPTIMIZE__
  struct [[gnu::may_alias]] Bytes {
    alignas(Functor) std::byte all[sizeof(Functor)];  // NOLINT(modernize-avoid-c-arrays)
  };
  Bytes own = *reinterpret_cast<const Bytes*>(std::addressof(functor));
  work(*reinterpret_cast<const Functor*>(&own));
#ifdef KBUDGET_TRACK_MEMORY
  const Bytes afterwards = own;
  if (!std::is_empty_v<Functor>) driver::compare_functor(&afterwards, std::addressof(functor), sizeof(Functor));
#endif
#else
  work(functor);
#endif
}

/// A kernel on an instance, from construction to destruction.
class Launch {
 public:
  explicit Launch(const driver::Kernel& kernel) { driver::begin_kernel(kernel); }
  /// `argument_bytes` are those that the CUDA backend would pass.
  Launch(driver::Closure closure, const SimulatedGPU& instance, std::size_t argument_bytes) {
    driver::reserve_functor_buffer(instance.impl_instance(), argument_bytes);
    driver::begin_kernel({instance.impl_instance_id(), closure});
  }
  Launch(const Launch&) = delete;
  Launch& operator=(const Launch&) = delete;
  ~Launch() { driver::end_kernel(); }

  /// Calls `body()` as one thread of the kernel.
  template <class Body>
  static void run_once(const Body& body) {
    run_workers(1, {driver::Work::Kind::single, code_of(body)});
  }

  static void store_result(void* to, const void* value, std::size_t bytes) {
    if (to != nullptr) driver::store_result(to, value, bytes);
  }
};

template <class Work>
struct LibraryKernel {
  driver::StreamId stream;
  const char* label;
  Work work;

  [[gnu::noinline]] void launch(driver::Closure closure) const {
    const Launch running({stream, closure, label});
    Launch::run_once([&] { work(); });
  }
};

/// Runs `work` as a kernel of one thread that Kokkos Tools does not see.
template <class Work>
void run_library_kernel(driver::StreamId stream, const char* label, const Work& work) {
  launch_copy_of(LibraryKernel<Work>{stream, label, work});
}

/// Calls a functor, with the policy's work tag if it has one.
template <class Policy, class Functor, class... Arguments>
KOKKOS_FORCEINLINE_FUNCTION void call(const Functor& functor, Arguments&&... arguments) {
  if constexpr (std::is_void_v<typename Policy::work_tag>) {
    functor(std::forward<Arguments>(arguments)...);
  } else {
    const typename Policy::work_tag tag{};
    functor(tag, std::forward<Arguments>(arguments)...);
  }
}

}  // namespace kbudget::detail::gpu
