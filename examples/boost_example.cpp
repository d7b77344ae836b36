// A budget that holds, and one that is missed on purpose.
#define BOOST_TEST_DYN_LINK 1
#include <boost/test/unit_test.hpp>
#include <kbudget/kbudget.hpp>

#include "smoother.hpp"

using namespace kbudget;

BOOST_AUTO_TEST_CASE(SmootherStaysOnTheDevice) {
  const Kokkos::View<double*> field("field", 1024);
  const Counts counts = measure([&] { smooth(field, 10, /*chatty=*/true); });
  BOOST_TEST(check(counts, kernels().user() == 10));
  BOOST_TEST(check(counts, copies() == 0, fences().user() == 0));
}

int main(int argc, char** argv) {
  const Kokkos::ScopeGuard kokkos(argc, argv);
  return boost::unit_test::unit_test_main([] { return true; }, argc, argv);
}
