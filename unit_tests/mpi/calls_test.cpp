#include <array>

#include "support/kokkos.hpp"
#include "support/world.hpp"

using namespace kbudget;

namespace {

int right_rank() { return (world_rank() + 1) % world_size(); }
int left_rank() { return (world_rank() + world_size() - 1) % world_size(); }

}  // namespace

TEST(MpiCalls, AreCountedByNameWithTheirBytes) {
  const int size = world_size();
  std::vector<double> in(4UL * size, 1);
  std::vector<double> out(4UL * size);
  const std::vector<int> ones(size, 1);
  std::vector<int> offsets(size);
  for (int i = 0; i < size; ++i) offsets[i] = i;
  const Counts counts = measure([&] {
    std::array<MPI_Request, 3> requests{};
    MPI_Irecv(out.data(), 3, MPI_DOUBLE, left_rank(), 0, MPI_COMM_WORLD, requests.data());
    MPI_Isend(in.data(), 3, MPI_DOUBLE, right_rank(), 0, MPI_COMM_WORLD, &requests[1]);
    MPI_Ibarrier(MPI_COMM_WORLD, &requests[2]);
    MPI_Waitall(3, requests.data(), MPI_STATUSES_IGNORE);
    MPI_Send(in.data(), 4, MPI_DOUBLE, MPI_PROC_NULL, 0, MPI_COMM_WORLD);
    MPI_Allgather(MPI_IN_PLACE, 0, MPI_DATATYPE_NULL, out.data(), 2, MPI_DOUBLE, MPI_COMM_WORLD);
    MPI_Alltoallv(in.data(), ones.data(), offsets.data(), MPI_DOUBLE, out.data(), ones.data(), offsets.data(),
                  MPI_DOUBLE, MPI_COMM_WORLD);
    MPI_Gatherv(in.data(), 1, MPI_DOUBLE, out.data(), world_rank() == 0 ? ones.data() : nullptr, offsets.data(),
                MPI_DOUBLE, 0, MPI_COMM_WORLD);
    MPI_Allreduce(MPI_IN_PLACE, in.data(), 2, MPI_DOUBLE, MPI_SUM, MPI_COMM_WORLD);
  });
  const auto bytes = [](const char* name) { return mpi_calls().named(name).bytes(); };
  KBUDGET_EXPECT_ALL(MPI_COMM_WORLD, counts, mpi_calls() == 9, bytes("MPI_Isend") == 24, bytes("MPI_Irecv") == 24,
                     bytes("MPI_Send") == 0, bytes("MPI_Allgather") == 16, bytes("MPI_Alltoallv") == 8L * size,
                     bytes("MPI_Gatherv") == 8, bytes("MPI_Allreduce") == 16);
  EXPECT_EQ(in[0], size);
}

TEST(MpiCalls, CountNoBytesForNeighborsThatAreMissing) {
  const int size = world_size();
  const int periodic = 0;
  MPI_Comm line = MPI_COMM_NULL;
  MPI_Cart_create(MPI_COMM_WORLD, 1, &size, &periodic, 0, &line);
  const std::vector<double> out(2);
  std::vector<double> in(2);
  const std::vector<int> ones{1, 1};
  const std::vector<int> starts{0, 1};
  const Counts counts = measure([&] {
    MPI_Neighbor_alltoall(out.data(), 1, MPI_DOUBLE, in.data(), 1, MPI_DOUBLE, line);
    MPI_Neighbor_alltoallv(out.data(), ones.data(), starts.data(), MPI_DOUBLE, in.data(), ones.data(), starts.data(),
                           MPI_DOUBLE, line);
    MPI_Neighbor_allgather(out.data(), 1, MPI_DOUBLE, in.data(), 1, MPI_DOUBLE, line);
  });
  MPI_Comm_free(&line);
  const long neighbors = (world_rank() > 0 ? 1 : 0) + (world_rank() + 1 < size ? 1 : 0);
  const auto bytes = [](const char* name) { return mpi_calls().named(name).bytes(); };
  KBUDGET_EXPECT(counts, bytes("MPI_Neighbor_alltoall") == 8 * neighbors,
                 bytes("MPI_Neighbor_alltoallv") == 8 * neighbors,
                 bytes("MPI_Neighbor_allgather") == (neighbors > 0 ? 8 : 0));
}

#if MPI_VERSION >= 4
TEST(MpiCalls, WithLargeCountsAreCountedUnderThePlainName) {
  std::vector<double> in(2UL * world_size());
  const std::vector<double> out(in.size());
  const std::vector<MPI_Count> twos(world_size(), 2);
  std::vector<MPI_Aint> starts(twos.size());
  for (int i = 0; i < world_size(); ++i) starts[i] = 2L * i;
  const Counts counts = measure([&] {
    MPI_Send_c(nullptr, 0, MPI_DOUBLE, MPI_PROC_NULL, 0, MPI_COMM_WORLD);
    MPI_Bcast_c(in.data(), 2, MPI_DOUBLE, 0, MPI_COMM_WORLD);
    MPI_Alltoallv_c(out.data(), twos.data(), starts.data(), MPI_DOUBLE, in.data(), twos.data(), starts.data(),
                    MPI_DOUBLE, MPI_COMM_WORLD);
  });
  KBUDGET_EXPECT(counts, mpi_calls() == 3, mpi_calls().named("MPI_Send") == 1,
                 mpi_calls().named("MPI_Bcast").bytes() == 16,
                 mpi_calls().named("MPI_Alltoallv").bytes() == 16L * world_size());
}
#endif

TEST(MpiCalls, LeaveOutThoseThatAreOnlyFollowed) {
  const Counts counts = measure([] {
    const double one = 1;
    double sum = 0;
    MPI_Reduce_local(&one, &sum, 1, MPI_DOUBLE, MPI_SUM);
    int flag = 0;
    MPI_Iprobe(MPI_PROC_NULL, 0, MPI_COMM_WORLD, &flag, MPI_STATUS_IGNORE);
#if MPI_VERSION >= 4
    MPI_Request request = MPI_REQUEST_NULL;
    MPI_Bcast_init(&sum, 1, MPI_DOUBLE, 0, MPI_COMM_WORLD, MPI_INFO_NULL, &request);
    MPI_Request_free(&request);
#endif
  });
  KBUDGET_EXPECT(counts, mpi_calls() == 0);
}

TEST(MpiCalls, LeaveOutKbudgetsOwn) {
  KBUDGET_EXPECT(measure([] { EXPECT_FALSE(mpi::check(MPI_COMM_WORLD, measure([] {}), fences() == 1)); }),
                 mpi_calls() == 0);
}

TEST(MpiCalls, AreUnfencedAfterAKernelUntilAFence) {
  const auto pack_and_send = [](bool fence_first) {
    return measure([&] {
      launch("pack");
      if (fence_first) Kokkos::fence();
      MPI_Send(nullptr, 0, MPI_INT, MPI_PROC_NULL, 0, MPI_COMM_WORLD);
      if (!fence_first) Kokkos::fence();
    });
  };
  KBUDGET_EXPECT(pack_and_send(true), mpi_calls().unfenced() == 0);
  const Counts racy = pack_and_send(false);
  EXPECT_EQ(racy[mpi_calls().unfenced()], 1);
  EXPECT_HAS(miss(check(racy, mpi_calls().unfenced() == 0)), "MPI_Send with kernel \"pack\" in flight");
}

TEST(MpiCalls, NeedOnlyTheFirstOfSixFences) {
  const Counts counts = measure([] {
    launch();
    for (int i = 0; i < 6; ++i) {
      Kokkos::fence();
      MPI_Recv(nullptr, 0, MPI_INT, MPI_PROC_NULL, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
    }
  });
  KBUDGET_EXPECT(counts, fences().user() == 6, fences().user().needless() == 5);
}
