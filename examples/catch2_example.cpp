// A budget that holds, and one that is missed on purpose.
#include <catch2/catch_session.hpp>
#include <catch2/catch_test_macros.hpp>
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
  return Catch::Session().run(argc, argv);
}
