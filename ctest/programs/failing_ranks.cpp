// Tests that fail on purpose, to try kbudget::gtest_main.

#include <dlfcn.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <Kokkos_Core.hpp>
#include <chrono>
#include <csignal>
#include <kbudget/gtest.hpp>
#include <stdexcept>
#include <thread>

#include "support/world.hpp"
#include "util/environment.hpp"

using namespace kbudget;

namespace {

Counts stray_fences_on_rank_one() {
  return measure([] {
    for (int i = 0; i < (world_rank() == 1 ? 3 : 0); ++i) Kokkos::fence("stray <&> \x01\xff");
  });
}

class CollectiveTearDown : public ::testing::Test {
 protected:
  void TearDown() override { MPI_Barrier(MPI_COMM_WORLD); }
};

// The variable says what rank 1 does here, or the only rank: skip, expect or assert. With "+wait" the others then wait
// for it.
void go_wrong_as_told(const char* variable) {
  const std::string told = detail::environment(variable);
  if (world_rank() == 1 % world_size()) {
    if (detail::starts_with(told, "skip")) GTEST_SKIP() << "the reason";
    EXPECT_FALSE(detail::starts_with(told, "expect")) << "the reason";
    ASSERT_FALSE(detail::starts_with(told, "assert")) << "the reason";
  }
  if (detail::ends_with(told, "+wait")) MPI_Barrier(MPI_COMM_WORLD);
}

class ToldEnvironment : public ::testing::Environment {
 public:
  void SetUp() override { go_wrong_as_told("IN_SET_UP"); }
  void TearDown() override { go_wrong_as_told("IN_TEAR_DOWN"); }
};

// NOLINTNEXTLINE(bugprone-throwing-static-initialization): the way to add one without a main.
const auto* const told_environment = ::testing::AddGlobalTestEnvironment(new ToldEnvironment);

class Told : public ::testing::Test {
 public:
  static void SetUpTestSuite() { go_wrong_as_told("IN_SUITE_SET_UP"); }
  static void TearDownTestSuite() { go_wrong_as_told("IN_SUITE_TEAR_DOWN"); }
};

}  // namespace

TEST_F(Told, First) { go_wrong_as_told("IN_TEST"); }

TEST_F(Told, Collective) {
  MPI_Barrier(MPI_COMM_WORLD);
  std::printf("rank %d of %d went on\n", world_rank(), world_size());
}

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

TEST(Stuck, ExpectsAndReceives) {
  int value = 0;
  EXPECT_NE(world_rank(), 1) << "the reason";
  if (world_rank() == 1) MPI_Recv(&value, 1, MPI_INT, 0, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
}

TEST(Crash, FollowsAFailure) {
  EXPECT_NE(world_rank(), 1) << "the reason";
  if (world_rank() == 1) std::raise(SIGKILL);
}

extern "C" int PMPI_Abort(MPI_Comm comm, int code) {
  std::fputs(syscall(SYS_gettid) == getpid() ? "abort on the main thread\n" : "abort on another thread\n", stderr);
  return reinterpret_cast<int (*)(MPI_Comm, int)>(dlsym(RTLD_NEXT, "PMPI_Abort"))(comm, code);
}

extern "C" int MPI_Init_thread(int* argc, char*** argv, int required, int* provided) {
  if (detail::is_switched_on("MPI_CANNOT_START")) std::abort();
  return PMPI_Init_thread(argc, argv, required, provided);
}
