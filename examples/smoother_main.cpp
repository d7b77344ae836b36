// A program that knows nothing of kbudget, for the gate. With any argument it has a regression.

#include "smoother.hpp"

int main(int argc, char** argv) {
  const Kokkos::ScopeGuard kokkos(argc, argv);
  const Kokkos::View<double*> field("field", 1024);
  smooth(field, 10, argc > 1);
  Kokkos::Tools::markEvent("smoothed");
}
