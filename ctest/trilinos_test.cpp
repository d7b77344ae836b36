#include <nlohmann/json.hpp>

#include "shell.hpp"

using Teuchos = Shell;
using Tpetra = Shell;

TEST_F(Teuchos, FailsOnRankZeroWhenRankOneMisses) {
  const std::string local = run(1, "$MPIRUN 2 teuchos_ranks --test-name=Local");
  EXPECT_HAS(local, "End Result: TEST FAILED");
  EXPECT_HAS(local, "kbudget on rank 1 : FAILED ==> ");
  EXPECT_HAS(local, "teuchos_ranks.cpp:");
  EXPECT_HAS(local, "global fence \"stray\"");
  EXPECT_HAS(run(1, "$MPIRUN 2 teuchos_ranks --test-name=Collective"), "counted 1 on rank 1 (rank 0 holds)");
  EXPECT_HAS(run(0, "$MPIRUN 2 teuchos_ranks --test-name=Serial"), "End Result: TEST PASSED");
}

TEST_F(Tpetra, SolverHasNoFindingsUntilItHasARegression) {
  EXPECT_HAS(run(0, "kbudget run --mpi-calls -- $MPIRUN 2 solver"), "Findings: none");
  EXPECT_HAS(run(0, "kbudget run --mpi-calls -- $MPIRUN 2 solver stray"), "Findings\n 1. laplacian.cpp:");
}

TEST_F(Tpetra, RegressionIsBlamedOnItsTwoLines) {
  const auto line_of = [&](const std::string& code) {
    return "laplacian.cpp:" +
           run(0, "grep -n '" + code + "' $SOURCE/examples/tpetra_cg/laplacian.cpp | cut -d: -f1 | tr -d '\\n'");
  };
  const std::string gate = "kbudget check b ";
  run(0, gate + "--update -- $MPIRUN 4 solver");
  EXPECT_LT(line_count(folder.read("b")), 100);
  const std::string demo = run(0, "$MPIRUN 4 demo");
  for (const std::string& failure :
       {run(1, gate + "-- $MPIRUN 4 solver stray"), demo.substr(demo.find("stray copy"))}) {
    EXPECT_HAS(failure, line_of("Kokkos::deep_copy"));
    EXPECT_HAS(failure, line_of("Kokkos::fence"));
    EXPECT_LT(line_count(failure), 25) << failure;
  }
}

TEST_F(Tpetra, TimersThatSetTheCallbacksLoseKbudgetNoEvent) {
  const auto totals = [&](const std::string& settings) {
    run(0, "rm -rf reports && " + settings + " kbudget run -o reports -- $MPIRUN 1 solver stray");
    const auto all = nlohmann::json::parse(run(0, "kbudget show reports --json"))["totals"];
    return nlohmann::json::array({all.at("copies"), all.at("fills"), all.at("fences"), all.at("kernels")});
  };
  const auto untimed = totals("");
  for (const std::string what : {"FENCE", "DEEP_COPY", "FUNCTIONS"}) {
    EXPECT_EQ(totals("TPETRA_TIME_KOKKOS_" + what + "=1"), untimed) << what;
    // Each timer is a region.
    EXPECT_HAS(run(0, "kbudget show reports --json"), "\"Kokkos::");
  }
}
