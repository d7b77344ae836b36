#include "support/expectations.hpp"
#include "support/records.hpp"

using namespace kbudget;

TEST(Expectation, HoldsSizesAsCeilingsWithSlack) {
  const auto job = [](int copied, int held) {
    return fake::Job(1,
                     [=](int) { fake::allocate("a", held, "address"), fake::copy("a", "b", copied, "Host", "Cuda"); });
  };
  const std::string text = fake::recorded("", job(1000, 1000));
  EXPECT_TRUE(fake::checked(text, job(1099, 1099)).holds());
  EXPECT_TRUE(fake::checked(text, job(10, 10)).holds());
  EXPECT_HAS(describe(fake::checked(text, job(1101, 1000))), "transfer to host \"a\" <- \"b\", each");
  EXPECT_HAS(describe(fake::checked(text, job(1000, 1101))), "peak memory");
  EXPECT_EQ(fake::recorded(text, job(1099, 1099)), text);
}

TEST(Expectation, HoldsAnotherKokkosToWhatTheProgramItselfDoes) {
  const auto job = [](int implied, int own) {
    return fake::Job(1, [=](int) {
      fake::times(implied, [] { fake::fence("Kokkos::deep_copy: post copy fence"); });
      fake::times(own, [] { fake::kernel(); });
    });
  };
  const std::string text = fake::recorded("", job(1, 1));
  EXPECT_FALSE(fake::checked(text, job(2, 1)).holds());
  const detail::CheckResult other = fake::checked(text, fake::built_with(job(2, 1), "OpenMP", "4.6.1"));
  EXPECT_TRUE(other.holds());
  EXPECT_HAS(describe(other), "not checked: what Kokkos implies");
  EXPECT_FALSE(fake::checked(text, fake::built_with(job(1, 2), "OpenMP", "4.6.1")).holds());
}

TEST(Expectation, LeavesOutWhatDependsOnTiming) {
  const auto job = [](int waits) {
    return fake::Job(1, [=](int) { fake::times(waits, [] { fake::mpi_call("MPI_Waitsome"); }); });
  };
  EXPECT_TRUE(fake::checked(fake::recorded("", job(86)), job(134)).holds());
}

TEST(Expectation, TakesAnUnknownBackendLikeAnyOther) {
  const std::string text = fake::recorded("", fake::built_with(fake::fencing(1), "NextSilicon"));
  EXPECT_TRUE(fake::checked(text, fake::built_with(fake::fencing(1), "NextSilicon")).holds());
  EXPECT_FALSE(fake::checked(text, fake::built_with(fake::fencing(2), "NextSilicon")).holds());
}
