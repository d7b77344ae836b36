// The partial results of reductions and scans, and where their totals go.
#pragma once

#include <cstddef>
#include <memory>
#include <string>
#include <type_traits>

#include "launch.hpp"

namespace kbudget::detail::gpu {

/// Calls `work(value)` with a new value that the reducer has initialized, on the stack of the running thread.
template <class Reducer, class Work>
KOKKOS_FORCEINLINE_FUNCTION void with_new_value(const Reducer& reducer, const Work& work) {
  using Element = typename Reducer::value_type;
  if constexpr (std::is_pointer_v<typename Reducer::reference_type>) {
    [&]() __attribute__((noinline)) {
      const std::size_t length = reducer.value_count();
      std::size_t room = (length * sizeof(Element)) + alignof(Element);
      void* first = __builtin_alloca(room);
      auto* const value = static_cast<Element*>(std::align(alignof(Element), length * sizeof(Element), first, room));
      std::uninitialized_default_construct_n(value, length);
      reducer.init(value);
      work(value);
      std::destroy_n(value, length);
    }();
  } else {
    Element value;
    reducer.init(std::addressof(value));
    work(std::addressof(value));
  }
}

/// A value as functors take it.
template <class Reducer>
KOKKOS_FORCEINLINE_FUNCTION typename Reducer::reference_type argument_for(typename Reducer::value_type* value) {
  if constexpr (std::is_pointer_v<typename Reducer::reference_type>) {
    return value;
  } else {
    return *value;
  }
}

/// Several values of a reduction or scan, each of which may be an array.
template <class Reducer>
class Values {
 public:
  using Element = typename Reducer::value_type;

  /// Throws if a GPU has no room for one.
  Values(const Reducer& reducer, int count) : reducer_(reducer), count_(count), length_(reducer.value_count()) {
    if (bytes_each() > largest_shared_bytes_per_team) {
      Kokkos::Impl::throw_runtime_exception("Kokkos::parallel_reduce<SimulatedGPU>: the value has " +
                                            std::to_string(bytes_each()) +
                                            " bytes, which is more than the shared memory of a GPU");
    }
    elements_.reset(new Element[length_ * index(count)]);
  }

  /// Within the kernel, before any other use: sets each to the reducer's identity.
  void initialize() const {
    driver::note_own_memory(elements_.get(), bytes_each() * index(count_));
    for (int i = 0; i < count_; ++i) reducer_.init((*this)[i]);
  }

  Element* operator[](int i) const { return elements_.get() + (length_ * index(i)); }
  [[nodiscard]] std::size_t bytes_each() const { return length_ * sizeof(Element); }

  /// Leaves the total in the first. As on a GPU they are joined in pairs, which rounds well, and not in their order.
  void join_all() const {
    for (int count = count_; count > 1; count = (count + 1) / 2) {
      for (int i = 0; i < count / 2; ++i) reducer_.join((*this)[i], (*this)[i + ((count + 1) / 2)]);
    }
  }

 private:
  static std::size_t index(int i) { return static_cast<std::size_t>(i); }

  const Reducer& reducer_;
  int count_;
  std::size_t length_;
  std::unique_ptr<Element[]> elements_;  // NOLINT(modernize-avoid-c-arrays): a vector of bool has no elements
};

/// How many values a worker keeps apart, if a GPU would have one for each of `threads`. Some always stay the identity.
template <class Reducer>
int parts_for(const Reducer& reducer, std::int64_t threads) {
  if (!splits_like_gpu()) return 1;
  const auto room = static_cast<std::int64_t>(shared_bytes_per_team / std::max<std::size_t>(reducer.value_size(), 1));
  return static_cast<int>(std::clamp<std::int64_t>(std::min(threads + 1, room), 2, 256));
}

/// Where a reduction's result goes.
template <class Reducer>
class ReductionResult {
 public:
  template <class View>
  explicit ReductionResult(const View& view)
      : to_(view.data()),
        kernel_can_write_(Kokkos::Impl::MemorySpaceAccess<SimulatedGPUSpace, typename View::memory_space>::accessible) {
  }

  /// Launches a kernel in which `run(workers, values)` adds to `parts` values for each worker, and joins the values.
  /// For a result in host memory it then waits for the instance, with a fence that has this label.
  template <class FunctorAndReducer, class Policy, class Run>
  void compute(driver::Closure closure, const FunctorAndReducer& functor, const Policy& policy, const char* fence_label,
               int parts, const Run& run) const {
    const Reducer& reducer = functor.get_reducer();
    const int workers = worker_count();
    driver::reserve_reduction_buffers(policy.space().impl_instance(), reducer.value_size());
    const Values<Reducer> values(reducer, workers * parts);
    {
      const Launch running(closure, policy.space(), sizeof(functor) + sizeof(policy));
      // A reducer's functions are device code too.
      Launch::run_once([&] { values.initialize(); });
      run(workers, values);
      Launch::run_once([&] {
        values.join_all();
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

/// Calls `work(value)` with a value as functors take it, and adds that to `sum`. Threads take turns within a functor,
/// so each needs a value of its own.
template <class Reducer, class Work>
KOKKOS_FORCEINLINE_FUNCTION void add_part(const Reducer& reducer, typename Reducer::value_type* sum, const Work& work) {
  with_new_value(reducer, [&](auto* value) {
    work(argument_for<Reducer>(value));
    reducer.join(sum, value);
  });
}

}  // namespace kbudget::detail::gpu
