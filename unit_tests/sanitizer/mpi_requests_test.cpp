#include <array>
#include <vector>

#include "mpi/freed_requests.hpp"
#include "sanitizer/mpi_programs.hpp"

namespace programs {
namespace {

using namespace kbudget;

class MpiRequests : public testing::Test {
 protected:
  void send_and_free() {
    start_send(out, request);
    MPI_Request_free(&request);
  }
  void receive() { MPI_Recv(in.data(), length, MPI_DOUBLE, previous_rank(), 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE); }

  DeviceView device{"device", length};  ///< Without one, hazards() is refused.
  HostView out{"out", length};
  HostView in{"in", length};
  MPI_Request request = MPI_REQUEST_NULL;
  Step write_out = [this] { out(0) = 1; };
  Step read_in = [this] { sum_on_host(in); };
  Step wait = [this] { wait_for(request); };
};

TEST_F(MpiRequests, ThatAreFreedHoldTheirBufferUntilThisRankHearsFromAnother) {
  MPI_Request other = MPI_REQUEST_NULL;
  double value = 0;
  const std::vector<Step> proofs{[&] { wait_for(other); }, [] { MPI_Barrier(MPI_COMM_WORLD); },
                                 [&] { MPI_Allreduce(MPI_IN_PLACE, &value, 1, MPI_DOUBLE, MPI_SUM, MPI_COMM_WORLD); },
                                 [&] {
                                   MPI_Ibarrier(MPI_COMM_WORLD, &request);
                                   wait();
                                 },
                                 [] {
                                   MPI_Sendrecv(nullptr, 0, MPI_INT, previous_rank(), 1, nullptr, 0, MPI_INT,
                                                next_rank(), 1, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
                                 }};
  for (const Step& proof : proofs) {
    const auto start = [&] {
      wait_for(other);
      start_receive(in, other);
      send_and_free();
    };
    expect_held(start, proof, write_out);
  }
  wait_for(other);
}

TEST_F(MpiRequests, ThatAreFreedAreNotDoneForCallsThatTellNothing) {
  const auto start = [&] {
    send_and_free();
    wait();
    MPI_Recv(nullptr, 0, MPI_INT, MPI_PROC_NULL, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
    MPI_Isend(nullptr, 0, MPI_INT, MPI_PROC_NULL, 0, MPI_COMM_WORLD, &request);
    wait();
    int flag = 0;
    MPI_Iprobe(MPI_ANY_SOURCE, 9, MPI_COMM_WORLD, &flag, MPI_STATUS_IGNORE);
    MPI_Reduce_local(out.data(), in.data(), 1, MPI_DOUBLE, MPI_SUM);
  };
  expect_held(start, [&] { receive(); }, write_out);
}

TEST_F(MpiRequests, MayBeFreedAfterTheAnswerOrAfterACancel) {
  const Counts counts = run([&] {
    start_send(out, request);
    receive();
    MPI_Request_free(&request);
    write_out();
    start_receive(in, request, 9);
    MPI_Cancel(&request);
    MPI_Request_free(&request);
    read_in();
  });
  KBUDGET_EXPECT(counts, hazards() == 0);
}

TEST_F(MpiRequests, ThatArePersistentHoldTheirBufferOnlyIfFreedWhileActive) {
  const auto start = [&] {
    MPI_Send_init(out.data(), length, MPI_DOUBLE, next_rank(), 0, MPI_COMM_WORLD, &request);
    MPI_Start(&request);
  };
  expect_held(
      [&] {
        start();
        MPI_Request_free(&request);
      },
      [&] { receive(); }, write_out);
  const Counts inactive = run([&] {
    MPI_Request other = MPI_REQUEST_NULL;
    start_receive(in, other);
    start();
    wait();
    MPI_Request_free(&request);
    write_out();
    wait_for(other);
  });
  KBUDGET_EXPECT(inactive, hazards() == 0);
}

TEST_F(MpiRequests, ThatAreFreedDoNotPileUp) {
  constexpr int count = detail::FreedRequests::most_kept + 1;
  const HostView many("many", count);
  for (int i = 0; i < count; ++i) {
    MPI_Isend(&many(i), 1, MPI_DOUBLE, 0, 0, MPI_COMM_SELF, &request);
    MPI_Request_free(&request);
  }
  EXPECT_EQ(hazards_in([&] { many(0) = 1; }), 0);
  EXPECT_EQ(hazards_in([&] { many(1) = 1; }), 1);
  for (int i = 0; i < count; ++i) MPI_Recv(in.data(), 1, MPI_DOUBLE, 0, 0, MPI_COMM_SELF, MPI_STATUS_IGNORE);
}

#if MPI_VERSION >= 4

TEST_F(MpiRequests, WithLargeCountsAreFollowedLikeOthers) {
  const auto send = [&] {
    start_receive(in, request);
    MPI_Send_c(device.data(), length, MPI_DOUBLE, next_rank(), 0, MPI_COMM_WORLD);
    wait();
  };
  expect_fence_needed([&] { write_on_gpu(device); }, send);
  expect_upload_needed(device, send);

  const std::vector<MPI_Count> ones(static_cast<std::size_t>(world_size()), 1);
  std::vector<MPI_Aint> starts(ones.size());
  for (int rank = 0; rank < world_size(); ++rank) starts[rank] = 2L * rank;
  const auto gather = [&] {
    MPI_Iallgatherv_c(out.data(), 1, MPI_DOUBLE, in.data(), ones.data(), starts.data(), MPI_DOUBLE, MPI_COMM_WORLD,
                      &request);
  };
  expect_held(gather, wait, [&] { in(starts.back()) = 0; });
  expect_held(gather, wait, [&] { in(1) = 0; }, 0);
}

TEST_F(MpiRequests, OfAPersistentCollectiveHoldFromEachStart) {
  MPI_Allreduce_init(out.data(), in.data(), length, MPI_DOUBLE, MPI_SUM, MPI_COMM_WORLD, MPI_INFO_NULL, &request);
  EXPECT_EQ(hazards_in(write_out), 0);
  for (const Step& use : {write_out, read_in}) expect_held([&] { MPI_Start(&request); }, wait, use);
  MPI_Request_free(&request);
}

TEST_F(MpiRequests, ThatSendAndReceiveHoldBothBuffers) {
  const auto exchange = [&] {
    MPI_Isendrecv(out.data(), length, MPI_DOUBLE, next_rank(), 0, in.data(), length, MPI_DOUBLE, previous_rank(), 0,
                  MPI_COMM_WORLD, &request);
  };
  for (const Step& use : {write_out, read_in}) expect_held(exchange, wait, use);
  const auto replace = [&] {
    MPI_Isendrecv_replace(in.data(), length, MPI_DOUBLE, next_rank(), 0, previous_rank(), 0, MPI_COMM_WORLD, &request);
  };
  expect_held(replace, wait, read_in);
}

TEST_F(MpiRequests, HoldEachPartitionFromItsReadyAndUntilItsArrival) {
  std::array<MPI_Request, 2> both{};
  MPI_Psend_init(out.data(), 2, length / 2, MPI_DOUBLE, next_rank(), 0, MPI_COMM_WORLD, MPI_INFO_NULL, both.data());
  MPI_Precv_init(in.data(), 2, length / 2, MPI_DOUBLE, previous_rank(), 0, MPI_COMM_WORLD, MPI_INFO_NULL, &both[1]);
  const auto wait_for_both = [&] { MPI_Waitall(2, both.data(), MPI_STATUSES_IGNORE); };
  int second = 1;
  const std::vector<Step> ways_to_mark{[&] { MPI_Pready(1, both[0]); }, [&] { MPI_Pready_range(1, 1, both[0]); },
                                       [&] { MPI_Pready_list(1, &second, both[0]); }};
  for (const Step& mark_second : ways_to_mark) {
    const auto start = [&] {
      MPI_Startall(2, both.data());
      write_on_host(out);
      mark_second();
    };
    const auto finish = [&] {
      MPI_Pready(0, both[0]);
      wait_for_both();
    };
    for (const int which : {0, 1}) expect_held(start, finish, [&] { write_on_host(half(out, which)); }, which);
  }
  const auto await_second = [&] {
    MPI_Startall(2, both.data());
    MPI_Pready_range(0, 1, both[0]);
    for (int has_arrived = 0; has_arrived == 0;) MPI_Parrived(both[1], 1, &has_arrived);
  };
  for (const int which : {0, 1}) {
    expect_held(await_second, wait_for_both, [&] { sum_on_host(half(in, which)); }, 1 - which);
  }
  for (MPI_Request& it : both) MPI_Request_free(&it);
}

#endif

}  // namespace
}  // namespace programs
