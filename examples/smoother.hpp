#pragma once

#include <Kokkos_Core.hpp>

/// Halves a field at every step. If `chatty`, it has the fault that the examples catch.
inline void smooth(const Kokkos::View<double*>& field, int steps, bool chatty = false) {
  const auto snapshot = Kokkos::create_mirror(Kokkos::WithoutInitializing, field);
  for (int i = 0; i < steps; ++i) {
    Kokkos::Profiling::pushRegion("step");
    Kokkos::parallel_for("smooth", field.size(), KOKKOS_LAMBDA(int j) { field(j) /= 2; });
    if (chatty) Kokkos::deep_copy(snapshot, field);
    if (chatty && i == 6) Kokkos::fence();
    Kokkos::Profiling::popRegion();
  }
}
