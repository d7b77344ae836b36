// Sorting on the device. The CUDA backend hands it to Thrust, so a tool sees no kernel, copy or allocation.
#pragma once

#include <algorithm>
#include <functional>
#include <numeric>
#include <vector>

#include "launch.hpp"

namespace kbudget::detail::gpu {

/// Runs `work` as a kernel of one thread that Kokkos Tools does not see.
template <class Work>
void run_library_kernel(const SimulatedGPU& instance, const Work& work) {
  const Launch launch(work, instance);
  Launch::run(1,
              [&](Worker only) { only.iterate({0, 1}, [&](std::int64_t /*from*/, std::int64_t /*to*/) { work(); }); });
}

template <class View>
auto copy_of_elements(const View& view) {
  std::vector<typename View::non_const_value_type> elements;
  elements.reserve(view.extent(0));
  for (std::size_t i = 0; i < view.extent(0); ++i) elements.push_back(view(i));
  return elements;
}

// Not named `sort`, which a call with a View would find by its argument.
template <class View, class Less>
void sort_on_device(const SimulatedGPU& instance, const View& view, const Less& less) {
  run_library_kernel(instance, [view, less] {
    auto elements = copy_of_elements(view);
    std::sort(elements.begin(), elements.end(), less);
    for (std::size_t i = 0; i < elements.size(); ++i) view(i) = elements[i];
  });
}

template <class Keys, class Values, class Less>
void sort_by_key_on_device(const SimulatedGPU& instance, const Keys& keys, const Values& values, const Less& less) {
  run_library_kernel(instance, [keys, values, less] {
    const auto old_keys = copy_of_elements(keys);
    const auto old_values = copy_of_elements(values);
    std::vector<std::size_t> order(old_keys.size());
    std::iota(order.begin(), order.end(), 0);
    std::stable_sort(order.begin(), order.end(), [&](auto a, auto b) { return less(old_keys[a], old_keys[b]); });
    for (std::size_t i = 0; i < order.size(); ++i) {
      keys(i) = old_keys[order[i]];
      values(i) = old_values[order[i]];
    }
  });
}

}  // namespace kbudget::detail::gpu

// Kokkos_Sort.hpp, which comes later, chooses these overloads for the simulated GPU.
namespace Kokkos::Impl {

template <class Data, class... Properties>
void sort_device_view_without_comparator(const kbudget::SimulatedGPU& instance, const View<Data, Properties...>& view) {
  kbudget::detail::gpu::sort_on_device(instance, view, std::less<>());
}

template <class Less, class Data, class... Properties>
void sort_device_view_with_comparator(const kbudget::SimulatedGPU& instance, const View<Data, Properties...>& view,
                                      const Less& less) {
  kbudget::detail::gpu::sort_on_device(instance, view, less);
}

template <class Keys, class... KeyProperties, class Values, class... ValueProperties>
void sort_by_key_device_view_without_comparator(const kbudget::SimulatedGPU& instance,
                                                const View<Keys, KeyProperties...>& keys,
                                                const View<Values, ValueProperties...>& values) {
  kbudget::detail::gpu::sort_by_key_on_device(instance, keys, values, std::less<>());
}

template <class Less, class Keys, class... KeyProperties, class Values, class... ValueProperties>
void sort_by_key_device_view_with_comparator(const kbudget::SimulatedGPU& instance,
                                             const View<Keys, KeyProperties...>& keys,
                                             const View<Values, ValueProperties...>& values, const Less& less) {
  kbudget::detail::gpu::sort_by_key_on_device(instance, keys, values, less);
}

}  // namespace Kokkos::Impl
