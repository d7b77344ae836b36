#include <Kokkos_Core.hpp>
#include <iostream>
#include <kbudget/kbudget.hpp>

int main(int argc, char** argv) {
  using namespace kbudget;
  const Kokkos::ScopeGuard kokkos(argc, argv);
  const Counts counts = measure([] { Kokkos::fence(); });
  const Verdict verdict = check(counts, fences().user() == 1);
  std::cout << verdict << '\n';
  return verdict && !check(counts, fences() == 0) ? 0 : 1;
}
