#pragma once

#include <mpi.h>

#include <functional>

#include "sanitizer/programs.hpp"
#include "support/world.hpp"

// The parts that the MPI programs in these tests are made of.
namespace programs {

using Step = std::function<void()>;

inline int next_rank() { return (world_rank() + 1) % world_size(); }
inline int previous_rank() { return (world_rank() + world_size() - 1) % world_size(); }

template <class View>
void start_send(const View& view, MPI_Request& request, int tag = 0) {
  MPI_Isend(view.data(), view.extent_int(0), MPI_DOUBLE, next_rank(), tag, MPI_COMM_WORLD, &request);
}

template <class View>
void start_receive(const View& view, MPI_Request& request, int tag = 0) {
  MPI_Irecv(view.data(), view.extent_int(0), MPI_DOUBLE, previous_rank(), tag, MPI_COMM_WORLD, &request);
}

inline void wait_for(MPI_Request& request) { MPI_Wait(&request, MPI_STATUS_IGNORE); }

/// Expects that `use` makes that many races between `start` and `finish`, and none after them.
inline void expect_held(const Step& start, const Step& finish, const Step& use, int races = 1) {
  const auto in_order = [&](const Step& second, const Step& third) {
    return run([&] {
      start();
      second();
      third();
    });
  };
  KBUDGET_EXPECT(in_order(use, finish), kbudget::hazards() == races, kbudget::hazards().races() == races);
  KBUDGET_EXPECT(in_order(finish, use), kbudget::hazards() == 0);
}

/// Expects that `call` races with the `kernel` unless a fence is between them.
inline void expect_fence_needed(const Step& kernel, const Step& call, int races = 1) {
  expect_held(kernel, [] { Kokkos::fence(); }, call, races);
}

/// Expects that uploads to `view` are wasted, but not if `call` follows each.
inline void expect_upload_needed(const DeviceView& view, const Step& call) {
  const HostView source("source", view.extent(0));
  const auto upload_before = [&](const Step& step) {
    return run([&] {
      for (int round = 0; round < 3; ++round) {
        write_on_host(source);
        Kokkos::deep_copy(view, source);
        step();
      }
    });
  };
  KBUDGET_EXPECT(upload_before([] {}), kbudget::copies().wasted() == 2);
  KBUDGET_EXPECT(upload_before(call), kbudget::copies().wasted() == 0, kbudget::hazards() == 0);
}

}  // namespace programs
