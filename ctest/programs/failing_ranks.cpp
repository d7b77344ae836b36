// Tests that fail on purpose, to try kbudget::gtest_main.

#include <Kokkos_Core.hpp>
#include <chrono>
#include <kbudget/gtest.hpp>
#include <stdexcept>
#include <thread>

#include "support/world.hpp"

using namespace kbudget;

namespace {

Counts stray_fences_on_rank_one() {
  return measure([] {
    for (int i = 0; i < (world_rank() == 1 ? 3 : 0); ++i) Kokkos::fence("stray <&> \x01\xff");
  });
}

class CollectiveTearDown : public ::testing::Test {
  void TearDown() override { MPI_Barrier(MPI_COMM_WORLD); }
};

}  // namespace

TEST(Fatal, Collective) {
  KBUDGET_ASSERT_ALL(MPI_COMM_WORLD, stray_fences_on_rank_one(), fences() == 0);
  MPI_Barrier(MPI_COMM_WORLD);
  std::puts("went on");
}

TEST(Local, Budget) { KBUDGET_EXPECT(stray_fences_on_rank_one(), fences() == 0); }

TEST(Healthy, Passes) { EXPECT_EQ(MPI_Barrier(MPI_COMM_WORLD), MPI_SUCCESS); }

TEST(Slow, Passes) {
  if (world_rank() == 1) std::this_thread::sleep_for(std::chrono::seconds(2));
  EXPECT_TRUE(Kokkos::is_initialized());
}

TEST(Stuck, Asserts) {
  ASSERT_NE(world_rank(), 1) << "the reason";
  MPI_Barrier(MPI_COMM_WORLD);
}

TEST(Stuck, Throws) {
  if (world_rank() == 1) throw std::runtime_error("the reason");
  EXPECT_EQ(MPI_Barrier(MPI_COMM_WORLD), MPI_SUCCESS);
}

TEST_F(CollectiveTearDown, Asserts) {
  int value = 0;
  ASSERT_NE(world_rank(), 1) << "the reason";
  MPI_Recv(&value, 1, MPI_INT, 1, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
}
