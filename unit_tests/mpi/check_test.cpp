#include <dlfcn.h>
#include <gtest/gtest-spi.h>

#include "mpi/comm_ranks.hpp"
#include "support/folder.hpp"
#include "support/kokkos.hpp"
#include "support/world.hpp"

using namespace kbudget;

namespace {

Counts fence_times(int count) {
  return measure([&] {
    for (int i = 0; i < count; ++i) Kokkos::fence("halo");
  });
}

bool is_last_rank() { return world_rank() == world_size() - 1; }

void expect_same_on_all(const std::string& text) {
  for (const std::string& other : detail::all_gather(MPI_COMM_WORLD, text)) EXPECT_EQ(other, text);
}

std::int64_t sent_bytes = 0;

template <class Function>
Function* count_and_find(int count, MPI_Datatype type, const char* name) {
  int size = 0;
  PMPI_Type_size(type, &size);
  sent_bytes += std::int64_t{count} * size;
  return reinterpret_cast<Function*>(dlsym(RTLD_NEXT, name));
}

}  // namespace

// The two calls through which kbudget sends anything that may vary in size.
// NOLINTBEGIN(readability-inconsistent-declaration-parameter-name)
int PMPI_Allreduce(const void* in, void* out, int count, MPI_Datatype type, MPI_Op op, MPI_Comm comm) {
  return count_and_find<decltype(PMPI_Allreduce)>(count, type, __func__)(in, out, count, type, op, comm);
}

int PMPI_Allgatherv(const void* in, int count, MPI_Datatype type, void* out, const int* counts, const int* offsets,
                    MPI_Datatype out_type, MPI_Comm comm) {
  return count_and_find<decltype(PMPI_Allgatherv)>(count, type, __func__)(in, count, type, out, counts, offsets,
                                                                          out_type, comm);
}
// NOLINTEND(readability-inconsistent-declaration-parameter-name)

TEST(MpiCheck, ReducesOverRanks) {
  const std::int64_t size = world_size();
  KBUDGET_EXPECT_ALL(MPI_COMM_WORLD, fence_times(world_rank() + 1), fences() >= 1, fences() <= size,
                     mpi::sum(fences()) == size * (size + 1) / 2, mpi::max(fences()) == size,
                     mpi::spread(fences()) == size - 1);
  EXPECT_HAS(miss(mpi::check(MPI_COMM_WORLD, fence_times(2), mpi::sum(fences()) == 0)),
             "counted " + std::to_string(2 * size));
}

TEST(MpiCheck, GivesAllRanksTheRowsOfTheOneThatMissed) {
  const std::string message = miss(mpi::check(MPI_COMM_WORLD, fence_times(is_last_rank() ? 3 : 1), fences() == 1));
  expect_same_on_all(message);
  EXPECT_HAS(message, world_size() == 1 ? "counted 3\n" : "counted 3 on rank " + std::to_string(world_size() - 1));
  EXPECT_HAS(message, "3  (top level)  global fence \"halo\"");
}

TEST(MpiCheck, FailsBothMacrosOnEveryRank) {
  EXPECT_NONFATAL_FAILURE(KBUDGET_EXPECT_ALL(MPI_COMM_WORLD, fence_times(is_last_rank()), fences() == 0) << "more",
                          "more");
  EXPECT_FATAL_FAILURE(KBUDGET_ASSERT_ALL(MPI_COMM_WORLD, fence_times(is_last_rank()), fences() == 0), "counted 1");
}

TEST(MpiCheck, FailsIfOneRankNeverStartedItsCounter) {
  const std::string message =
      miss(mpi::check(MPI_COMM_WORLD, is_last_rank() ? Counter().counts() : fence_times(0), fences() == 0));
  EXPECT_HAS(message, "never started");
  expect_same_on_all(message);
}

TEST(MpiCheck, AcceptsIdleRanksButNotARegionThatNoneEntered) {
  const Counts counts = measure([] {
    if (is_last_rank()) in_kokkos_region("io", [] { Kokkos::fence(); });
  });
  KBUDGET_EXPECT_ALL(MPI_COMM_WORLD, counts, fences().in("io") <= 1, fences().per("io") == 1);
  EXPECT_HAS(miss(mpi::check(MPI_COMM_WORLD, counts, fences().in("oi") == 0)), "never entered");
}

TEST(MpiCheck, WorksOnSplitCommunicators) {
  const int colour = world_rank() % 2;
  MPI_Comm half = MPI_COMM_NULL;
  MPI_Comm_split(MPI_COMM_WORLD, colour, 0, &half);
  EXPECT_EQ(static_cast<bool>(mpi::check(half, fence_times(colour), mpi::max(fences()) == 0)), colour == 0);
  MPI_Comm_free(&half);
  EXPECT_ERROR(mpi::check(half, fence_times(0), fences() == 0), "MPI_COMM_NULL");
}

TEST(MpiCheck, RefusesDifferentBudgetsInsteadOfHanging) {
  if (world_size() == 1) GTEST_SKIP() << "it takes two ranks";
  EXPECT_ERROR(mpi::check(MPI_COMM_WORLD, fence_times(0), fences() <= world_rank()), "rank 1: fences() <= 1");
  EXPECT_ERROR(mpi::check(MPI_COMM_WORLD, fence_times(0), std::vector<Budget>(is_last_rank() ? 0 : 2, fences() == 0)),
               "different budgets");
}

TEST(MpiCheck, SendsNoMoreForMoreRowsWhenItPasses) {
  const auto bytes_for = [](int rows) {
    const Counts counts = measure([&] {
      for (int i = 0; i < rows; ++i) Kokkos::Tools::markEvent(std::to_string(i));
    });
    sent_bytes = 0;
    KBUDGET_EXPECT_ALL(MPI_COMM_WORLD, counts, marks() >= 1, mpi::sum(copies()) == 0);
    return sent_bytes;
  };
  const std::int64_t few = bytes_for(1);
  EXPECT_GT(few, 0);
  EXPECT_EQ(bytes_for(2000), few);
}

TEST(MpiCheck, RecordsAndChecksOneBudgetFileForAllRanks) {
  const Folder folder;
  const std::string path = detail::all_gather(MPI_COMM_WORLD, folder / "halo.budget")[0];
  EXPECT_HAS(miss(mpi::check(MPI_COMM_WORLD, fence_times(1), budget_file(path))), "no such budget file");
  setenv("KBUDGET_UPDATE", "1", 1);
  KBUDGET_EXPECT_ALL(MPI_COMM_WORLD, fence_times(is_last_rank() ? 2 : 1), budget_file(path));
  unsetenv("KBUDGET_UPDATE");
  KBUDGET_EXPECT_ALL(MPI_COMM_WORLD, fence_times(is_last_rank() ? 2 : 1), budget_file(path));
  EXPECT_HAS(miss(mpi::check(MPI_COMM_WORLD, fence_times(1), budget_file(path))),
             "-1  (top level)  global fence \"halo\"  2 -> 1");
}

TEST(MpiReport, MergesAllRanks) {
  const std::string text = mpi::report(MPI_COMM_WORLD, fence_times(is_last_rank() ? 7 : 0));
  expect_same_on_all(text);
  EXPECT_HAS(text, world_size() == 1 ? "1 rank," : "0-7 a rank, most on " + std::to_string(world_size() - 1));
  EXPECT_HAS(text, "global fence \"halo\"");
}
