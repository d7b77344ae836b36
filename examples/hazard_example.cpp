// A program that is right on a CPU. On a GPU it prints an old value, and makes a copy for nothing.
#include <Kokkos_Core.hpp>
#include <Kokkos_DualView.hpp>
#include <cstdio>

int main(int argc, char** argv) {
  const Kokkos::ScopeGuard guard(argc, argv);
  constexpr int size = 1000;
  Kokkos::DualView<double*> temperature("temperature", size);
  const Kokkos::View<double*, Kokkos::HostSpace> snapshot("snapshot", size);
  const auto on_device = temperature.view_device();
  for (int step = 0; step < 3; ++step) {
    Kokkos::parallel_for("heat", size, KOKKOS_LAMBDA(int i) { on_device(i) += 1; });
    temperature.modify_device();
    std::printf("%g\n", temperature.view_host()(0));  // no sync_host() before it
    Kokkos::deep_copy(snapshot, on_device);           // nobody reads it
  }
}
