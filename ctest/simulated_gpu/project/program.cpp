#include <Kokkos_Core.hpp>
#include <iostream>

#include "sum.hpp"

int main(int argc, char** argv) {
  const Kokkos::ScopeGuard kokkos(argc, argv);
  std::cout << sum_below(10) << " on " << Kokkos::DefaultExecutionSpace::name() << '\n';
}
