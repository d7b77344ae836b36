#include <Teuchos_DefaultComm.hpp>
#include <Teuchos_UnitTestHarness.hpp>
#include <kbudget/teuchos.hpp>
#include <kbudget/tpetra_counters.hpp>

#include "smoother.hpp"

using namespace kbudget;

TEUCHOS_UNIT_TEST(Smoother, StaysOnTheDevice) {
  const Kokkos::View<double*> field("field", 1024);
  const Counts counts = measure([&] { smooth(field, 10); });
  KBUDGET_TEST(counts, copies() == 0);
  KBUDGET_TEST_ALL(Teuchos::DefaultComm<int>::getComm(), counts, mpi::spread(kernels()) == 0);
}

TEUCHOS_UNIT_TEST(Smoother, CountsAsTpetraWould) {
  namespace Details = kbudget::tpetra;  // was Tpetra::Details
  const Kokkos::View<double*> field("field", 1024);
  Details::KokkosRegionCounter::start();
  smooth(field, 10);
  Details::KokkosRegionCounter::stop();
  TEST_EQUALITY(Details::KokkosRegionCounter::get_count_region_contains("step"), 10);
}

int main(int argc, char** argv) {
  const Teuchos::GlobalMPISession mpi(&argc, &argv);
  const Kokkos::ScopeGuard kokkos(argc, argv);
  return Teuchos::UnitTestRepository::runUnitTestsFromMain(argc, argv);
}
