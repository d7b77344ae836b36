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

/// Iterations of a kernel, from `begin` up to `end`.
struct Iterations {
  std::int64_t begin;
  std::int64_t end;

  [[nodiscard]] bool empty() const { return end <= begin; }
};

/// One of the CPU threads that share a kernel's work.
struct Worker {
  int rank;
  int count;

  /// The parts are in the order of the ranks.
  [[nodiscard]] Iterations part_of(Iterations all) const {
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

/// Calls `work` once for each of `count` workers, in parallel.
[[gnu::noinline]] inline void run_workers(int count, void (*work)(const void* context, int rank), const void* context) {
  const auto run = [=](int rank) {
    // Views that are copied in a kernel count no references, as on a GPU.
    const Kokkos::Impl::SharedAllocationDisableTrackingGuard untracked;
    driver::run_worker(rank, work, context);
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

/// Calls the `Work` at `context`. As on a GPU, all that can be is inlined, so its variables stay in registers.
template <class Work>
[[gnu::flatten]] void call_inlined(const void* context, int rank) {
  (*static_cast<const Work*>(context))(rank);
}

/// A functor's bytes as a local variable. Unless its address escapes, the compiler puts no hook on a load of a field.
template <class Functor>
class LocalCopy {
 public:
  KOKKOS_FORCEINLINE_FUNCTION explicit LocalCopy(const Functor& functor)
      : bytes_(*reinterpret_cast<const Bytes*>(std::addressof(functor))) {}
  KOKKOS_FORCEINLINE_FUNCTION const Functor& operator*() const { return *reinterpret_cast<const Functor*>(&bytes_); }

 private:
  struct [[gnu::may_alias]] Bytes {
    alignas(Functor) std::byte all[sizeof(Functor)];  // NOLINT(modernize-avoid-c-arrays)
  };
  Bytes bytes_;
};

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

  /// Calls `work(worker)` for each of `count` workers.
  template <class Work>
  static void run(int count, const Work& work) {
    const auto run_one = [&](int rank) { work(Worker{rank, count}); };
    run_workers(count, call_inlined<decltype(run_one)>, &run_one);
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
    Launch::run(1, [&](Worker /*only*/) { work(); });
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
#ifdef KBUDGET_TRACK_MEMORY
  // No access may move out of its iteration, or stand for that of another.
  __asm__ __volatile__("" ::: "memory");
#endif
  if constexpr (std::is_void_v<typename Policy::work_tag>) {
    functor(std::forward<Arguments>(arguments)...);
  } else {
    const typename Policy::work_tag tag{};
    functor(tag, std::forward<Arguments>(arguments)...);
  }
}

/// Several values of a reduction or scan, each of which may be an array.
template <class Reducer>
class Values {
 public:
  using Element = typename Reducer::value_type;

  Values(const Reducer& reducer, int count)
      : reducer_(reducer),
        count_(count),
        length_(reducer.value_count()),
        elements_(new Element[length_ * index(count)]) {}

  /// Within the kernel, before any other use: sets each to the reducer's identity.
  void initialize() const {
    driver::note_own_memory(elements_.get(), bytes_each() * index(count_));
    for (int i = 0; i < count_; ++i) reducer_.init((*this)[i]);
  }

  Element* operator[](int i) const { return elements_.get() + (length_ * index(i)); }
  [[nodiscard]] std::size_t bytes_each() const { return length_ * sizeof(Element); }

  /// Calls `work` with value `i`, as functors take it. A small value is on the stack meanwhile, where it is quickest.
  template <class Work>
  KOKKOS_FORCEINLINE_FUNCTION void update(int i, const Work& work) const {
    if constexpr (std::is_pointer_v<typename Reducer::reference_type>) {
      work((*this)[i]);
    } else if constexpr (std::is_trivially_copyable_v<Element> && sizeof(Element) <= 256) {
      Element local = *(*this)[i];
      work(local);
      reducer_.copy((*this)[i], &local);
    } else {
      work(*(*this)[i]);
    }
  }

 private:
  static std::size_t index(int i) { return static_cast<std::size_t>(i); }

  const Reducer& reducer_;
  int count_;
  std::size_t length_;
  std::unique_ptr<Element[]> elements_;  // NOLINT(modernize-avoid-c-arrays): a vector of bool has no elements
};

/// Where a reduction's result goes.
template <class Reducer>
class ReductionResult {
 public:
  template <class View>
  explicit ReductionResult(const View& view)
      : to_(view.data()),
        kernel_can_write_(Kokkos::Impl::MemorySpaceAccess<SimulatedGPUSpace, typename View::memory_space>::accessible) {
  }

  /// Launches a kernel in which `work(worker, values)` updates the value of that worker's rank, and joins the values.
  /// For a result in host memory it then waits for the instance, with a fence that has this label.
  template <class FunctorAndReducer, class Policy, class Work>
  void compute(driver::Closure closure, const FunctorAndReducer& functor, const Policy& policy, const char* fence_label,
               const Work& work) const {
    const Reducer& reducer = functor.get_reducer();
    const int workers = worker_count();
    driver::reserve_reduction_buffers(policy.space().impl_instance(), reducer.value_size());
    const Values<Reducer> values(reducer, workers);
    {
      const Launch running(closure, policy.space(), sizeof(functor) + sizeof(policy));
      // A reducer's functions are device code too.
      Launch::run(1, [&](Worker /*only*/) { values.initialize(); });
      Launch::run(workers, [&](Worker worker) { work(worker, values); });
      Launch::run(1, [&](Worker /*only*/) {
        for (int i = 1; i < workers; ++i) reducer.join(values[0], values[i]);
        reducer.final(values[0]);
      });
      if (kernel_can_write_) Launch::store_result(to_, values[0], values.bytes_each());
    }
    if (kernel_can_write_ || to_ == nullptr) return;
    policy.space().fence(fence_label);
    reducer.copy(to_, values[0]);
    driver::note_result_on_host(to_, values.bytes_each());
  }

  /// Gives a result in host memory the value of a reduction over nothing. Returns false if that takes a kernel.
  [[nodiscard]] bool set_without_kernel(const Reducer& reducer) const {
    if (kernel_can_write_ || to_ == nullptr) return false;
    reducer.init(to_);
    reducer.final(to_);
    return true;
  }

 private:
  typename Reducer::pointer_type to_;
  bool kernel_can_write_;
};

}  // namespace kbudget::detail::gpu
