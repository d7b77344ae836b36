#include <gtest/gtest.h>

#include "support/findings.hpp"

TEST(UnfencedSends, LeaveCallsThatReadNoBuffer) {
  using namespace fake;
  for (const char* call : {"MPI_Irecv", "MPI_Wait", "MPI_Barrier"}) {
    EXPECT_EQ(Examined([&] { kernel(), mpi_call(call); }).kinds(), Kinds{}) << call;
  }
  for (const char* call : {"MPI_Isend", "MPI_Sendrecv", "MPI_Allreduce", "MPI_Ialltoallv"}) {
    EXPECT_EQ(Examined([&] { kernel(), mpi_call(call); }).kinds(), Kinds{"unfenced_send"}) << call;
  }
  EXPECT_EQ(Examined([] { kernel(), mpi_call("MPI_Send", 0); }).kinds(), Kinds{});
}
