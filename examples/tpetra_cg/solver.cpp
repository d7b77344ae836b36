// A program that knows nothing of kbudget, for the gate. With the argument "stray" or "peek" it has a regression.

#include <Kokkos_Core.hpp>
#include <cstdio>
#include <string>

#include "laplacian.hpp"

int main(int argc, char** argv) {
  MPI_Init(&argc, &argv);
  int rank = 0;
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  {
    const Kokkos::ScopeGuard kokkos(argc, argv);
    Regression regression = Regression::none;
    if (argc > 1) regression = argv[1] == std::string("peek") ? Regression::host_read : Regression::stray_copy;
    const double residual = Laplacian(MPI_COMM_WORLD, 16).solve(30, regression);
    if (rank == 0) std::printf("relative residual %.1e\n", residual);
  }
  MPI_Finalize();
}
