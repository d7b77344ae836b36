// Sorting on the device. The CUDA backend hands it to Thrust, so a tool sees no kernel, copy or allocation.
#pragma once

#include <algorithm>
#include <functional>
#include <numeric>
#include <vector>

#include "launch.hpp"

namespace kbudget::detail::gpu {

/// Within a kernel: puts `at(0)`, `at(1)` and so on into this order of their indices.
template <class At>
void permute(const std::vector<std::size_t>& order, const At& at) {
  std::vector<std::decay_t<decltype(at(0))>> elements;
  elements.reserve(order.size());
  for (const std::size_t i : order) elements.push_back(at(i));
  for (std::size_t i = 0; i < order.size(); ++i) at(i) = elements[i];
}

/// Within a kernel: sorts `count` keys, keeps the order of equal ones, and moves each of the `values` along.
template <class Less, class Keys, class... Values>
void sort_by_keys(std::size_t count, const Less& less, const Keys& keys, const Values&... values) {
  std::vector<std::size_t> order(count);
  std::iota(order.begin(), order.end(), 0);
  std::stable_sort(order.begin(), order.end(),
                   [&keys, is_less = less](std::size_t a, std::size_t b) mutable { return is_less(keys(a), keys(b)); });
  permute(order, keys);
  (permute(order, values), ...);
}

// Not named `sort`, which a call with a View would find by its argument.
template <class Less, class Keys, class... Values>
void sort_on_device(const SimulatedGPU& instance, const Less& less, const Keys& keys, const Values&... values) {
  run_library_kernel(instance.impl_instance_id(), "", [=] { sort_by_keys(keys.extent(0), less, keys, values...); });
}

}  // namespace kbudget::detail::gpu

// Kokkos_Sort.hpp, which comes later, chooses these overloads for the simulated GPU.
namespace Kokkos::Impl {

template <class Data, class... Properties>
void sort_device_view_without_comparator(const kbudget::SimulatedGPU& instance, const View<Data, Properties...>& view) {
  kbudget::detail::gpu::sort_on_device(instance, std::less<>(), view);
}

template <class Less, class Data, class... Properties>
void sort_device_view_with_comparator(const kbudget::SimulatedGPU& instance, const View<Data, Properties...>& view,
                                      const Less& less) {
  kbudget::detail::gpu::sort_on_device(instance, less, view);
}

template <class Keys, class... KeyProperties, class Values, class... ValueProperties>
void sort_by_key_device_view_without_comparator(const kbudget::SimulatedGPU& instance,
                                                const View<Keys, KeyProperties...>& keys,
                                                const View<Values, ValueProperties...>& values) {
  kbudget::detail::gpu::sort_on_device(instance, std::less<>(), keys, values);
}

template <class Less, class Keys, class... KeyProperties, class Values, class... ValueProperties>
void sort_by_key_device_view_with_comparator(const kbudget::SimulatedGPU& instance,
                                             const View<Keys, KeyProperties...>& keys,
                                             const View<Values, ValueProperties...>& values, const Less& less) {
  kbudget::detail::gpu::sort_on_device(instance, less, keys, values);
}

}  // namespace Kokkos::Impl
