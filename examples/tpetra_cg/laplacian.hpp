#pragma once

#include <mpi.h>

#include <cstdint>
#include <memory>

/// What someone added to each step while debugging, and forgot to remove.
enum class Regression : std::uint8_t {
  none,
  stray_copy,  ///< A copy and a fence.
  host_read,   ///< A look at one entry of the solution, which is free on a CPU.
};

/// The five-point Laplacian on a square grid, spread over the ranks with Tpetra. It knows nothing of kbudget.
class Laplacian {
 public:
  Laplacian(MPI_Comm comm, int points_per_side);
  ~Laplacian();

  /// Takes this many conjugate gradient steps from zero, and returns the relative residual.
  double solve(int steps, Regression regression = Regression::none);

 private:
  struct System;
  std::unique_ptr<System> system_;
};
