#pragma once

#include <Kokkos_Core.hpp>
#include <vector>

#include "kbudget/gtest.hpp"
#include "support/expectations.hpp"

using Gpu = Kokkos::DefaultExecutionSpace;
using Ints = Kokkos::View<int*>;

/// The elements of a contiguous View, in the order of its memory.
template <class View>
auto on_host(const View& view) {
  const auto mirror = Kokkos::create_mirror_view_and_copy(Kokkos::HostSpace(), view);
  return std::vector<typename View::non_const_value_type>(mirror.data(), mirror.data() + mirror.size());
}

inline Ints on_device(const std::vector<int>& values) {
  Ints view("values", values.size());
  Kokkos::deep_copy(view, Kokkos::View<const int*, Kokkos::HostSpace>(values.data(), values.size()));
  return view;
}
