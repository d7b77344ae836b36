#pragma once

#include <mpi.h>

#include <memory>

/// The five-point Laplacian on a square grid, spread over the ranks with Tpetra. It knows nothing of kbudget.
class Laplacian {
 public:
  Laplacian(MPI_Comm comm, int points_per_side);
  ~Laplacian();

  /// Takes this many conjugate gradient steps from zero, and returns the relative residual. With `stray` set, each
  /// step also makes a copy and a fence that someone forgot to remove.
  double solve(int steps, bool stray = false);

 private:
  struct System;
  std::unique_ptr<System> system_;
};
