// Checks the budgets of a Tpetra solve, and shows what a stray copy and fence do to them.

#include <Kokkos_Core.hpp>
#include <iostream>
#include <kbudget/mpi.hpp>

#include "laplacian.hpp"

using namespace kbudget;

namespace {

bool demonstrate(MPI_Comm comm, std::ostream& out) {
  const std::vector<Budget> budgets = {
      copies().per("cg::step") <= 1,
      fences().user().global().per("cg::step") == 0,
      mpi_calls().named("MPI_Allreduce").per("cg::step") == 2,
      allocations().per("cg::step").skip(1) == 0,
  };
  Laplacian laplacian(comm, 16);
  double residual = 1;

  const Counts counts = measure([&] { residual = laplacian.solve(30); });
  const Verdict healthy = mpi::check(comm, counts, budgets);
  out << "30 steps of CG, to a relative residual of " << residual << "\n\n";
  for (const Budget& budget : budgets) out << "  " << budget << '\n';
  out << '\n' << healthy << "\n\nThe regions of rank 0:\n" << counts;

  const Verdict stray = mpi::check(comm, measure([&] { laplacian.solve(30, Regression::stray_copy); }), budgets);
  out << "\nThe same solve, with a stray copy and fence:\n" << stray << '\n';
  return residual < 1e-6 && healthy && !stray;
}

}  // namespace

int main(int argc, char** argv) {
  MPI_Init(&argc, &argv);
  int rank = 0;
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  Kokkos::initialize(argc, argv);
  std::ostream silence(nullptr);
  const bool as_expected = demonstrate(MPI_COMM_WORLD, rank == 0 ? std::cout : silence);
  Kokkos::finalize();
  MPI_Finalize();
  return as_expected ? 0 : 1;
}
