// Tests that fail on purpose, under the same main as Teuchos' default one.

#include <Kokkos_Core.hpp>
#include <Teuchos_DefaultComm.hpp>
#include <Teuchos_DefaultSerialComm.hpp>
#include <Teuchos_UnitTestHarness.hpp>
#include <kbudget/teuchos.hpp>

using namespace kbudget;

namespace {

Counts stray_fence_on_rank_one() {
  const Kokkos::ScopeGuard kokkos;
  return measure([] {
    if (Teuchos::GlobalMPISession::getRank() == 1) Kokkos::fence("stray");
  });
}

TEUCHOS_UNIT_TEST(Budgets, Local) { KBUDGET_TEST(stray_fence_on_rank_one(), fences() == 0); }

TEUCHOS_UNIT_TEST(Budgets, Collective) {
  KBUDGET_TEST_ALL(*Teuchos::DefaultComm<int>::getComm(), stray_fence_on_rank_one(), fences() == 0);
}

TEUCHOS_UNIT_TEST(Budgets, Serial) {
  KBUDGET_TEST_ALL(Teuchos::SerialComm<int>(), stray_fence_on_rank_one(), mpi::sum(fences()) <= 1);
}

}  // namespace

int main(int argc, char** argv) {
  const Teuchos::GlobalMPISession session(&argc, &argv);
  return Teuchos::UnitTestRepository::runUnitTestsFromMain(argc, argv);
}
