// Heat flows along a ring of ranks. On a CPU this is right; on a GPU it sends old values, and waits more than it must.
#include <mpi.h>

#include <Kokkos_Core.hpp>
#include <Kokkos_Profiling_ScopedRegion.hpp>
#include <cstdio>

namespace {

using Field = Kokkos::View<double*>;
constexpr int size = 10'000;

// The first cell is a copy of the last one of the rank before.
void exchange(const Field& heat, const Field& edge, int next, int previous) {
  const Kokkos::Profiling::ScopedRegion region("exchange");
  Kokkos::parallel_for("pack", 1, KOKKOS_LAMBDA(int) { edge(0) = heat(size - 1); });
  MPI_Sendrecv(edge.data(), 1, MPI_DOUBLE, next, 0, heat.data(), 1, MPI_DOUBLE, previous, 0, MPI_COMM_WORLD,
               MPI_STATUS_IGNORE);
}

double simulate(int rank, int ranks) {
  const Field heat("heat", size);
  const Field edge(Kokkos::view_alloc("edge", Kokkos::WithoutInitializing), 1);
  const Field flux(Kokkos::view_alloc("flux", Kokkos::WithoutInitializing), size);
  double total = 0;
  for (int step = 0; step < 50; ++step) {
    const Kokkos::Profiling::ScopedRegion region("step");
    exchange(heat, edge, (rank + 1) % ranks, (rank + ranks - 1) % ranks);
    Kokkos::deep_copy(flux, 1.0);
    Kokkos::parallel_for("flow", size - 1, KOKKOS_LAMBDA(int i) { flux(i + 1) += (heat(i) - heat(i + 1)) / 2; });
    Kokkos::parallel_reduce("update", size, KOKKOS_LAMBDA(int i, double& sum) { sum += heat(i) += flux(i); }, total);
  }
  return total;
}

}  // namespace

int main(int argc, char** argv) {
  int rank = 0;
  int ranks = 1;
  MPI_Init(&argc, &argv);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  MPI_Comm_size(MPI_COMM_WORLD, &ranks);
  Kokkos::initialize(argc, argv);
  const double total = simulate(rank, ranks);
  if (rank == 0) std::printf("total heat %g\n", total);
  Kokkos::finalize();
  MPI_Finalize();
}
