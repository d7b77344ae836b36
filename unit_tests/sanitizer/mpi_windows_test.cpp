#include <utility>
#include <vector>

#include "sanitizer/mpi_programs.hpp"

namespace programs {
namespace {

using namespace kbudget;

class MpiWindows : public testing::Test {
 protected:
  MpiWindows() {
    MPI_Win_allocate(length * sizeof(double), sizeof(double), MPI_INFO_NULL, MPI_COMM_WORLD,
                     static_cast<void*>(&memory), &window);
    write_on_host(HostView(memory, length));
    MPI_Barrier(MPI_COMM_WORLD);
  }
  ~MpiWindows() override { MPI_Win_free(&window); }

  void put(const double* from) const { MPI_Put(from, 1, MPI_DOUBLE, peer, 0, 1, MPI_DOUBLE, window); }
  void get(double* to) const { MPI_Get(to, 1, MPI_DOUBLE, peer, 1, 1, MPI_DOUBLE, window); }

  DeviceView device{"device", length};
  HostView out{"out", length};
  HostView in{"in", length};
  double* memory = nullptr;
  MPI_Win window = MPI_WIN_NULL;
  MPI_Request request = MPI_REQUEST_NULL;
  int peer = next_rank();
  Step write_out = [this] { out(0) = 1; };
  Step read_in = [this] { sum_on_host(in); };
  Step flush = [this] { MPI_Win_flush(peer, window); };
};

TEST_F(MpiWindows, HoldTheOriginBuffersOfEachCallUntilTheFence) {
  double* const a = out.data();
  double* const b = in.data();
  MPI_Datatype t = MPI_DOUBLE;
  struct Case {
    int reads;
    int writes;
    Step call;
  };
  const std::vector<Case> cases{
      {1, 0, [&] { put(a); }},
      {0, 1, [&] { get(b); }},
      {1, 0, [&] { MPI_Accumulate(a, 1, t, peer, 0, 1, t, MPI_SUM, window); }},
      {1, 1, [&] { MPI_Get_accumulate(a, 1, t, b, 1, t, peer, 0, 1, t, MPI_SUM, window); }},
      {0, 1, [&] { MPI_Get_accumulate(a, 1, t, b, 1, t, peer, 0, 1, t, MPI_NO_OP, window); }},
      {1, 1, [&] { MPI_Fetch_and_op(a, b, t, peer, 0, MPI_SUM, window); }},
      {1, 1, [&] { MPI_Compare_and_swap(a, a + 1, b, MPI_INT64_T, peer, 0, window); }},
      {1, 1, [&] { MPI_Compare_and_swap(a + 1, a, b, MPI_INT64_T, peer, 0, window); }},
  };
  const auto fence = [&] { MPI_Win_fence(0, window); };
  fence();
  for (const Case& it : cases) {
    expect_held(it.call, fence, write_out, it.reads);
    expect_held(it.call, fence, read_in, it.writes);
  }
}

TEST_F(MpiWindows, GiveThemBackAtEachKindOfSynchronization) {
  MPI_Group all = MPI_GROUP_NULL;
  MPI_Comm_group(MPI_COMM_WORLD, &all);
  const auto expect_held_until = [&](const Step& open, const Step& close) {
    const auto start = [&] {
      open();
      get(in.data());
    };
    expect_held(start, close, read_in);
  };
  expect_held_until([&] { MPI_Win_lock(MPI_LOCK_SHARED, peer, 0, window); }, [&] { MPI_Win_unlock(peer, window); });
  expect_held_until([&] { MPI_Win_lock_all(0, window); }, [&] { MPI_Win_unlock_all(window); });
  MPI_Win_lock_all(0, window);
  for (const auto to_one : {MPI_Win_flush, MPI_Win_flush_local})
    expect_held_until([] {}, [&] { to_one(peer, window); });
  for (const auto to_all : {MPI_Win_flush_all, MPI_Win_flush_local_all})
    expect_held_until([] {}, [&] { to_all(window); });
  MPI_Win_unlock_all(window);
  MPI_Barrier(MPI_COMM_WORLD);
  expect_held_until(
      [&] {
        MPI_Win_post(all, 0, window);
        MPI_Win_start(all, 0, window);
      },
      [&] {
        MPI_Win_complete(window);
        MPI_Win_wait(window);
      });
  MPI_Group_free(&all);
}

TEST_F(MpiWindows, KeepThemThroughABarrierAndAFlushOfAnotherTarget) {
  MPI_Win_lock_all(0, window);
  const auto start = [&] {
    put(out.data());
    MPI_Barrier(MPI_COMM_WORLD);
    if (peer != world_rank()) MPI_Win_flush(world_rank(), window);
  };
  expect_held(start, flush, write_out);
  MPI_Win_unlock_all(window);
}

TEST_F(MpiWindows, HaveRacesBetweenTheCallsOfOneEpoch) {
  MPI_Win_lock_all(0, window);
  const auto races_after_get = [&](const Step& second) {
    return hazards_in([&] {
      get(in.data());
      second();
      flush();
    });
  };
  EXPECT_EQ(races_after_get([&] { get(in.data()); }), 1);
  EXPECT_EQ(races_after_get([&] { put(in.data()); }), 1);
  EXPECT_EQ(races_after_get([&] { get(in.data() + 1); }), 0);
  EXPECT_EQ(races_after_get([&] { put(in.data() + 1); }), 0);
  MPI_Win_unlock_all(window);
}

TEST_F(MpiWindows, GiveBackTheBuffersOfARequestAtItsWaitOrAtAFlush) {
  double* const a = out.data();
  double* const b = in.data();
  MPI_Datatype t = MPI_DOUBLE;
  const auto fetch = [&] { MPI_Rget_accumulate(a, 1, t, b, 1, t, peer, 0, 1, t, MPI_SUM, window, &request); };
  const std::vector<std::pair<Step, Step>> cases{
      {[&] { MPI_Rput(a, 1, t, peer, 0, 1, t, window, &request); }, write_out},
      {[&] { MPI_Rget(b, 1, t, peer, 0, 1, t, window, &request); }, read_in},
      {[&] { MPI_Raccumulate(a, 1, t, peer, 0, 1, t, MPI_SUM, window, &request); }, write_out},
      {fetch, write_out},
      {fetch, read_in}};
  const Step wait = [&] { wait_for(request); };
  MPI_Win_lock_all(0, window);
  for (const auto& it : cases) {
    const auto start = [&] {
      wait();
      it.first();
    };
    for (const Step& finish : {wait, flush}) expect_held(start, finish, it.second);
  }
  wait();
  expect_upload_needed(device, [&] {
    MPI_Rput(device.data(), length, t, peer, 0, length, t, window, &request);
    wait();
  });
  MPI_Win_unlock_all(window);
}

TEST_F(MpiWindows, ThatMpiAllocatesAreNeverWasted) {
  MPI_Win shared = MPI_WIN_NULL;
  double* own = nullptr;
  MPI_Win_allocate_shared(length * sizeof(double), 1, MPI_INFO_NULL, MPI_COMM_WORLD, static_cast<void*>(&own), &shared);
  double* const of_peer = own + (std::ptrdiff_t{length} * (peer - world_rank()));
  const HostView unexposed("unexposed", length);
  for (double* const first : {memory, own, of_peer, unexposed.data()}) {
    const Counts counts = run([&] {
      for (int step = 0; step < 3; ++step) {
        write_on_gpu(device);
        Kokkos::deep_copy(HostView(first, length), device);
      }
    });
    KBUDGET_EXPECT(counts, copies().wasted() == (first == unexposed.data() ? 2 : 0));
    MPI_Barrier(MPI_COMM_WORLD);
  }
  MPI_Win_free(&shared);
}

}  // namespace
}  // namespace programs
