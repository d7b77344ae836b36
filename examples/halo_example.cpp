// A halo exchange on a ring of ranks. Without its fence it races on a GPU, and gives right answers on a CPU.

#include <Kokkos_Core.hpp>
#include <kbudget/gtest.hpp>

using namespace kbudget;

struct Halo {
  explicit Halo(MPI_Comm ring) : comm(ring) {
    MPI_Comm_rank(comm, &rank);
    MPI_Comm_size(comm, &size);
    Kokkos::deep_copy(field, rank);
  }

  void exchange(bool forget_fence = false) const {
    const Kokkos::DefaultExecutionSpace exec;
    Kokkos::parallel_for(
        "pack", Kokkos::RangePolicy<>(exec, 0, 8), KOKKOS_CLASS_LAMBDA(int i) { edge(i) = field(56 + i); });
    if (!forget_fence) exec.fence("packed");
    MPI_Sendrecv(edge.data(), 8, MPI_DOUBLE, (rank + 1) % size, 0, ghosts.data(), 8, MPI_DOUBLE, left(), 0, comm,
                 MPI_STATUS_IGNORE);
  }

  [[nodiscard]] int left() const { return (rank + size - 1) % size; }

  MPI_Comm comm;
  int rank = 0;
  int size = 0;
  Kokkos::View<double*> field{"field", 64};
  Kokkos::View<double*, Kokkos::SharedHostPinnedSpace> edge{"edge", 8};
  Kokkos::View<double*, Kokkos::SharedHostPinnedSpace> ghosts{"ghosts", 8};
};

TEST(Halo, IsCheapOnEveryRank) {
  const Halo halo(MPI_COMM_WORLD);
  Counter counter;
  counter.start();
  halo.exchange();
  counter.stop();
  KBUDGET_ASSERT_ALL(halo.comm, counter.counts(), fences().user() <= 1, fences().needless() == 0,
                     mpi_calls().unfenced() == 0, mpi::sum(mpi_calls()) == halo.size);
  EXPECT_EQ(halo.ghosts(0), halo.left());
}

// It fails on purpose; run it with --gtest_also_run_disabled_tests.
TEST(Halo, DISABLED_FencesBeforeItSends) {
  const Halo halo(MPI_COMM_WORLD);
  const Counts counts = measure([&] { halo.exchange(/*forget_fence=*/halo.rank == 2); });
  KBUDGET_EXPECT_ALL(halo.comm, counts, mpi_calls().unfenced() == 0);
}
