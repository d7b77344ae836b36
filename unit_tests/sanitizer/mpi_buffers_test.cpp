#include <mpi.h>
// It must come second.
#include <mpi-ext.h>

#include <array>
#include <cstdlib>
#include <functional>
#include <numeric>
#include <vector>

#include "mpi/comm_ranks.hpp"
#include "sanitizer/mpi_programs.hpp"
#include "support/folder.hpp"
#include "support/world.hpp"

namespace programs {
namespace {

using namespace kbudget;

TEST(MpiBuffers, StayUnwrittenWhereTheyArriveButMustNotBeSummed) {
  const auto out = unwritten<DeviceView>("out");
  const DeviceView in("in", length);
  write_on_gpu(half(out, 0));
  EXPECT_NONE(run([&] {
    MPI_Request receive{};
    MPI_Request send{};
    start_receive(in, receive);
    start_send(out, send);
    wait_for(receive);
    wait_for(send);
    read_on_gpu(half(in, 0));
  }));
  const Counts counts = run([&] { read_on_gpu(in); });
  EXPECT_ONLY(counts, .uninitialized());
  EXPECT_HAS(hazard_text(counts), "reads \"in\"(50)");
  EXPECT_ONLY(run([&] { MPI_Allreduce(out.data(), in.data(), length, MPI_DOUBLE, MPI_SUM, MPI_COMM_WORLD); }),
              .uninitialized().named("out"));
}

TEST(MpiBuffers, RaceWithAnUnfencedPackButNotWithUnpackingEachMessageAsItComes) {
  const DeviceView out("out", length);
  const DeviceView in("in", length);
  const auto exchange = [&](bool fences) {
    return run([&] {
      std::array<MPI_Request, 2> receives{};
      std::array<MPI_Request, 2> sends{};
      start_receive(half(in, 0), receives[0], 0);
      start_receive(half(in, 1), receives[1], 1);
      write_on_gpu(out, Gpu(), "pack");
      if (fences) Gpu().fence();
      start_send(half(out, 0), sends[0], 0);
      start_send(half(out, 1), sends[1], 1);
      for (int left = 2, which = 0; left > 0; --left) {
        MPI_Waitany(2, receives.data(), &which, MPI_STATUS_IGNORE);
        read_on_gpu(half(in, which));
      }
      MPI_Waitall(2, sends.data(), MPI_STATUSES_IGNORE);
    });
  };
  const Counts racy = exchange(false);
  KBUDGET_EXPECT_ALL(MPI_COMM_WORLD, racy, hazards() == 2, hazards().races().named("out") == 2);
  const std::string text = miss(mpi::check(MPI_COMM_WORLD, racy, hazards() == 0));
  EXPECT_HAS(text, "race on \"out\": MPI_Isend reads it at mpi_programs.hpp");
  EXPECT_HAS(text, "while kernel \"pack\" from programs.hpp");
  KBUDGET_EXPECT_ALL(MPI_COMM_WORLD, exchange(true), hazards() == 0);
}

TEST(MpiBuffers, RaceInABudgetFileOnlyOnceThatIsAccepted) {
  const Folder folder;
  const std::string path = detail::all_gather(MPI_COMM_WORLD, folder / "b")[0];
  const DeviceView out("out", length);
  const auto reduce = [&](int racing_rank, const std::string& suffix = "") {
    const Counts counts = run([&] {
      write_on_gpu(out, Gpu(), "pack");
      if (world_rank() != racing_rank) Gpu().fence();
      MPI_Allreduce(MPI_IN_PLACE, out.data(), length, MPI_DOUBLE, MPI_MAX, MPI_COMM_WORLD);
      if (world_rank() == racing_rank) Gpu().fence();
    });
    return mpi::check(MPI_COMM_WORLD, counts, budget_file(path + suffix));
  };
  const int last = world_size() - 1;
  setenv("KBUDGET_UPDATE", "1", 1);
  EXPECT_HAS(miss(reduce(last, "-other")), "race on \"out\": MPI_Allreduce");
  setenv("KBUDGET_ACCEPT_HAZARDS", "1", 1);
  EXPECT_TRUE(holds(reduce(last)));
  unsetenv("KBUDGET_UPDATE");
  unsetenv("KBUDGET_ACCEPT_HAZARDS");
  EXPECT_TRUE(holds(reduce(last)));
  EXPECT_EQ(static_cast<bool>(reduce(0)), last == 0);
  EXPECT_HAS(testing::PrintToString(reduce(-1)), "an accepted hazard is gone");
}

TEST(MpiBuffers, RaceInAReductionStraightAfterTheirKernel) {
  const DeviceView sums("sums", length);
  const DeviceView other("other", length);
  const auto reduce_after = [&](const DeviceView& written) {
    return hazards_in([&] {
      write_on_gpu(written);
      MPI_Allreduce(MPI_IN_PLACE, sums.data(), length, MPI_DOUBLE, MPI_SUM, MPI_COMM_WORLD);
    });
  };
  EXPECT_EQ(reduce_after(sums), 1);
  EXPECT_EQ(reduce_after(other), 0);
}

TEST(MpiBuffers, BelongToMpiUntilAWaitOrASuccessfulTest) {
  const HostView in("in", length);
  std::vector<double> values(length);
  const HostView out(values.data(), length);
  const auto exchange = [&](const auto& meanwhile) {
    return run([&] {
      std::array<MPI_Request, 2> requests{};
      start_receive(in, requests[0]);
      start_send(out, requests[1]);
      meanwhile(requests);
      MPI_Waitall(2, requests.data(), MPI_STATUSES_IGNORE);
      write_on_host(out);
      sum_on_host(in);
    });
  };
  KBUDGET_EXPECT(exchange([&](auto& /*requests*/) { sum_on_host(out); }), hazards() == 0);
  KBUDGET_EXPECT(exchange([&](auto& /*requests*/) { out(0) = 0; }), hazards().races() == 1);
  const Counts early = exchange([&](auto& /*requests*/) {
    Kokkos::fence();
    sum_on_host(in);
  });
  EXPECT_HAS(hazard_text(early), "may still write it; wait for its request between them");
  KBUDGET_EXPECT(exchange([&](auto& requests) {
                   for (int done = 0; done == 0;) MPI_Test(requests.data(), &done, MPI_STATUS_IGNORE);
                   sum_on_host(in);
                 }),
                 hazards() == 0);
}

TEST(MpiBuffers, StayWithMpiAfterATestThatFails) {
  const HostView in("in", length);
  MPI_Request request = MPI_REQUEST_NULL;
  EXPECT_EQ(hazards_in([&] {
              start_receive(in, request, 7);
              int done = 0;
              MPI_Test(&request, &done, MPI_STATUS_IGNORE);
              sum_on_host(in);
            }),
            1);
  MPI_Cancel(&request);
  MPI_Wait(&request, MPI_STATUS_IGNORE);
}

TEST(MpiBuffers, OfAPersistentRequestAreMpisFromEachStart) {
  const DeviceView out("out", length);
  const DeviceView in("in", length);
  std::array<MPI_Request, 2> requests{};
  MPI_Recv_init(in.data(), length, MPI_DOUBLE, previous_rank(), 0, MPI_COMM_WORLD, requests.data());
  MPI_Send_init(out.data(), length, MPI_DOUBLE, next_rank(), 0, MPI_COMM_WORLD, &requests[1]);
  for (const bool is_early : {false, true, false}) {
    EXPECT_EQ(hazards_in([&] {
                write_on_gpu(out);
                Kokkos::fence();
                MPI_Startall(2, requests.data());
                if (is_early) read_on_gpu(in);
                MPI_Waitall(2, requests.data(), MPI_STATUSES_IGNORE);
                read_on_gpu(in);
              }),
              is_early ? 1 : 0);
  }
  for (MPI_Request& request : requests) MPI_Request_free(&request);
}

TEST(MpiBuffers, LeaveOutTheGapsOfADatatype) {
  const Kokkos::View<double**> grid("grid", length, length);
  MPI_Datatype row = MPI_DATATYPE_NULL;
  MPI_Type_vector(length, 1, static_cast<int>(grid.stride(1)), MPI_DOUBLE, &row);
  MPI_Type_commit(&row);
  for (const int written : {0, 1, 2, 3}) {
    EXPECT_EQ(hazards_in([&] {
                write_on_gpu(Kokkos::subview(grid, written, Kokkos::ALL));
                MPI_Sendrecv(grid.data(), 1, row, next_rank(), 0, grid.data() + 2, 1, row, previous_rank(), 0,
                             MPI_COMM_WORLD, MPI_STATUS_IGNORE);
              }),
              1 - (written % 2));
  }
  MPI_Type_free(&row);
}

TEST(MpiBuffers, AreOnlyThoseThatCountOnThisRank) {
  const DeviceView all("all", static_cast<std::size_t>(world_size()));
  const double own = 1;
  EXPECT_EQ(hazards_in([&] {
              write_on_gpu(all);
              MPI_Gather(&own, 1, MPI_DOUBLE, all.data(), 1, MPI_DOUBLE, 0, MPI_COMM_WORLD);
              MPI_Send(all.data(), 1, MPI_DOUBLE, MPI_PROC_NULL, 0, MPI_COMM_WORLD);
            }),
            world_rank() == 0 ? 1 : 0);
}

TEST(MpiBuffers, OfEachCollectiveReachExactlyAsFarAsItsArgumentsSay) {
  const int size = world_size();
  const DeviceView out("out", static_cast<std::size_t>(size + 2));
  const DeviceView in("in", static_cast<std::size_t>(size + 2));
  double* const a = out.data();
  double* const b = in.data();
  const std::vector<int> ones(static_cast<std::size_t>(size), 1);
  std::vector<int> at(ones.size());
  std::iota(at.rbegin(), at.rend(), 0);
  MPI_Datatype t = MPI_DOUBLE;
  MPI_Comm all = MPI_COMM_WORLD;
  MPI_Comm ring = MPI_COMM_NULL;
  const int periodic = 1;
  MPI_Cart_create(all, 1, &size, &periodic, 0, &ring);
  const int on_root = world_rank() == 0 ? 1 : 0;
  struct Case {
    int read;
    int written;
    std::function<void()> call;
  };
  const std::vector<Case> cases{
      {2, 2 * on_root, [&] { MPI_Reduce(a, b, 2, t, MPI_SUM, 0, all); }},
      {2, 2 - (2 * on_root), [&] { MPI_Exscan(a, b, 2, t, MPI_SUM, all); }},
      {size, 1, [&] { MPI_Reduce_scatter_block(a, b, 1, t, MPI_SUM, all); }},
      {size * on_root, 1, [&] { MPI_Scatterv(a, ones.data(), at.data(), t, b, 1, t, 0, all); }},
      {1, size, [&] { MPI_Allgatherv(a, 1, t, b, ones.data(), at.data(), t, all); }},
      {size, size, [&] { MPI_Alltoall(a, 1, t, b, 1, t, all); }},
      {1, 2, [&] { MPI_Neighbor_allgather(a, 1, t, b, 1, t, ring); }},
      {2, 2, [&] { MPI_Neighbor_alltoall(a, 1, t, b, 1, t, ring); }},
  };
  for (const Case& it : cases) {
    for (const int inside : {0, 1}) {
      const auto from = [&](const DeviceView& view, int end) {
        return Kokkos::subview(view, std::pair(std::max(end - inside, 0), size + 2));
      };
      const Counts counts = run([&] {
        write_on_gpu(from(out, it.read));
        read_on_gpu(from(in, it.written));
        it.call();
      });
      KBUDGET_EXPECT(counts, hazards().named("out") == std::min(inside, it.read),
                     hazards().named("in") == std::min(inside, it.written));
    }
  }
  MPI_Comm_free(&ring);
}

TEST(MpiBuffers, InAWindowAreNeverWasted) {
  const DeviceView data("data", length);
  const HostView exposed("exposed", length);
  MPI_Win window = MPI_WIN_NULL;
  MPI_Comm_set_errhandler(MPI_COMM_WORLD, MPI_ERRORS_RETURN);
  const int status = MPI_Win_create(exposed.data(), length * sizeof(double), 1, MPI_INFO_NULL, MPI_COMM_WORLD, &window);
  MPI_Comm_set_errhandler(MPI_COMM_WORLD, MPI_ERRORS_ARE_FATAL);
  const Counts counts = run([&] {
    for (int step = 0; step < 3; ++step) {
      write_on_gpu(data);
      Kokkos::deep_copy(exposed, data);
    }
  });
  // Not every transport of MPI has windows, and the memory counts as exposed either way.
  if (status == MPI_SUCCESS) MPI_Win_free(&window);
  KBUDGET_EXPECT(counts, copies() == 3, copies().wasted() == 0);
}

TEST(MpiBuffers, OnTheDeviceAreOnTheWrongSideUnlessMpiIsGpuAware) {
  const DeviceView device("device", length);
  const auto broadcast = [](const auto& view) { MPI_Bcast(view.data(), length, MPI_DOUBLE, 0, MPI_COMM_WORLD); };
  EXPECT_EQ(hazards_in([&] { broadcast(device); }), 0);
  static_assert(MPIX_CUDA_AWARE_SUPPORT == 1);
  EXPECT_EQ(MPIX_Query_cuda_support(), 1);
  setenv("KBUDGET_GPU_AWARE_MPI", "0", 1);
  EXPECT_EQ(MPIX_Query_cuda_support(), 0);
  KBUDGET_EXPECT(run([&] { broadcast(device); }), hazards() == 1, hazards().wrong_side().named("device") == 1);
  const Counts staged = run([&] { broadcast(Kokkos::create_mirror_view_and_copy(Kokkos::HostSpace(), device)); });
  unsetenv("KBUDGET_GPU_AWARE_MPI");
  KBUDGET_EXPECT(staged, hazards() == 0, copies().wasted() == (world_rank() == 0 ? 0 : 1));
}

}  // namespace
}  // namespace programs
