// A budget that holds, and one that is missed on purpose.
#define DOCTEST_CONFIG_IMPLEMENT
#include <doctest/doctest.h>

#include <kbudget/kbudget.hpp>

#include "smoother.hpp"

using namespace kbudget;

TEST_CASE("the smoother stays on the device") {
  const Kokkos::View<double*> field("field", 1024);
  const Counts counts = measure([&] { smooth(field, 10, /*chatty=*/true); });
  CHECK(check(counts, kernels().user() == 10));
  CHECK(check(counts, copies() == 0, fences().user() == 0));
}

int main(int argc, char** argv) {
  const Kokkos::ScopeGuard kokkos(argc, argv);
  return doctest::Context(argc, argv).run();
}
