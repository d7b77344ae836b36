// What all kernels share: their launch, the CPU threads that run them, and the results of reductions.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <memory>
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

  /// Runs this worker's part of `all` by calls of `body(from, to)`. The parts are in the order of the ranks.
  template <class Body>
  void iterate(Iterations all, const Body& body) const {
    const std::int64_t size = all.end - all.begin;
    const auto start = [&](std::int64_t part) {
      return all.begin + (size / count * part) + std::min(part, size % count);
    };
    if (rank < size) driver::run_iterations(start(rank), start(rank + 1), body);
  }
};

/// As many as the host's execution space has threads if that is OpenMP, and otherwise 1.
inline int worker_count() {
#ifdef KOKKOS_ENABLE_OPENMP
  if (omp_in_parallel() == 0) return std::min(omp_get_max_threads(), resident_threads / max_team_size);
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

/// A kernel on an instance, from construction to destruction.
///
/// The function that holds it is never inlined, so that its variables lie apart from the host objects of its callers.
class Launch {
 public:
  explicit Launch(const driver::Kernel& kernel) { driver::begin_kernel(kernel); }
  template <class Functor>
  Launch(const Functor& functor, const SimulatedGPU& instance, std::size_t policy_bytes = 0) {
    driver::reserve_functor_buffer(instance.impl_instance(), sizeof(Functor) + policy_bytes);
    driver::begin_kernel({instance.impl_instance_id(), std::addressof(functor), sizeof(Functor)});
  }
  template <class Functor, class Policy, class = typename Policy::work_tag>
  Launch(const Functor& functor, const Policy& policy) : Launch(functor, policy.space(), sizeof(Policy)) {
    driver::note_own_memory(&policy, sizeof(Policy));
  }
  Launch(const Launch&) = delete;
  Launch& operator=(const Launch&) = delete;
  ~Launch() { driver::end_kernel(); }

  /// Calls `work(worker)` for each of `count` workers.
  template <class Work>
  static void run(int count, const Work& work) {
    const auto run_one = [&](int rank) { work(Worker{rank, count}); };
    run_workers(
        count, [](const void* context, int rank) { (*static_cast<decltype(&run_one)>(context))(rank); }, &run_one);
  }

  static void store_result(void* to, const void* value, std::size_t bytes) {
    if (to != nullptr) driver::store_result(to, value, bytes);
  }
};

/// Runs `work` as a kernel of one thread that Kokkos Tools does not see.
template <class Work>
[[gnu::noinline]] void run_library_kernel(driver::StreamId stream, const char* label, const Work& given) {
  const Work work = given;
  const Launch launch({stream, std::addressof(work), sizeof(Work), label});
  Launch::run(1,
              [&](Worker only) { only.iterate({0, 1}, [&](std::int64_t /*from*/, std::int64_t /*to*/) { work(); }); });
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
  [[gnu::noinline]] void compute(const FunctorAndReducer& functor, const Policy& policy, const char* fence_label,
                                 const Work& work) const {
    const Reducer& reducer = functor.get_reducer();
    const int workers = worker_count();
    driver::reserve_reduction_buffers(policy.space().impl_instance(), reducer.value_size());
    const Values<Reducer> values(reducer, workers);
    {
      const Launch launch(functor, policy);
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
    driver::note_result_on_host(policy.space().impl_instance_id(), to_, values.bytes_each());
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
