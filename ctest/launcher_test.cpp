#include "shell.hpp"

using Launcher = Shell;

TEST_F(Launcher, TellsRanksApartByAnyOneVariable) {
  folder.write("b", "kbudget 2\nmpi::sum(fences().user()) == 3\n");
  for (const std::string name : {"PALS_RANKID", "PMIX_RANK", "ALPS_APP_PE", "MV2_COMM_WORLD_RANK", "KBUDGET_RANK"}) {
    const std::string check = "kbudget check b -- sh -c 'for r in 0 1 2; do " + name + "=$r workload fence:f; done'";
    EXPECT_HAS(run(0, check), "beyond the 3 that reported");
    EXPECT_LACKS(run(0, "KBUDGET_RANKS=3 " + check), "note");
    EXPECT_HAS(run(3, "KBUDGET_RANKS=4 " + check), "no report from rank 3 of 4");
  }
}

TEST_F(Launcher, AsksMpiForTheNumberOfRanks) {
  folder.write("b", "kbudget 2\nfences().user() == 1\n");
  folder.write("rank", "export KBUDGET_RANK=${OMPI_COMM_WORLD_RANK:-$PMI_RANK}\nexec workload \"$@\"\n");
  const std::string check = "kbudget check b -- $MPIRUN 3 sh rank ";
  EXPECT_HAS(run(3, check + "mpi-init 0@fence:f 1@fence:f mpi-finalize"), "no report from rank 2 of 3");
  EXPECT_LACKS(run(0, check + "start mpi-init fence:f finalize mpi-finalize"), "note");
}

TEST_F(Launcher, RefusesRanksThatLackASetting) {
  const auto job = [](const std::string& lacking) {
    const std::string program = " workload mpi-init start barrier mpi-finalize";
    return " -- $MPIRUN 1" + program + " : -n 1 env " + lacking + program;
  };
  const std::string update = "kbudget check b --update --mpi-calls";
  EXPECT_HAS(run(3, update + job("-u LD_PRELOAD")), "LD_PRELOAD did not reach");
  EXPECT_HAS(run(3, update + job("-u LD_PRELOAD -u KBUDGET_MPI_CALLS")), "but rank 1 did not observe MPI calls");
  EXPECT_HAS(run(3, update + job("-u KBUDGET_JOB")), "KBUDGET_JOB may not have reached every rank");
  EXPECT_HAS(run(3, update + " -- env -u LD_PRELOAD workload start"), "LD_PRELOAD did not reach");
  EXPECT_HAS(run(3, "kbudget run --time" + job("-u KBUDGET_TIME")), "the ranks disagree");
  EXPECT_EQ(folder.read("b"), "");
  run(0, update + job(""));
  EXPECT_HAS(folder.read("b"), "MPI_Barrier");
}

TEST_F(Launcher, CountsASerialProgramInTheShellOfAJob) {
  folder.write("b", "kbudget 2\nmpi::sum(fences().user()) == 1\n");
  const std::string shell = "export SLURM_STEP_ID=0 SLURM_PROCID=0 SLURM_STEP_NUM_TASKS=4; ";
  run(0, shell + "kbudget check b -- workload fence:f");
  run(0, shell + "kbudget check b -- $MPIRUN 2 workload mpi-init start 1@fence:f mpi-finalize");
  EXPECT_HAS(run(3, shell + "kbudget check b -- env SLURM_STEP_ID=1 workload fence:f"), "ranks 1-3 of 4");
}

TEST_F(Launcher, KeepsTwoRunsOfOneBatchScriptApart) {
  folder.write("b", "kbudget 2\nfences().user() == 1\n");
  run(0,
      "export KOKKOS_TOOLS_LIBS=$(kbudget --tool-path) KBUDGET_REPORT_DIR=r SLURM_JOB_ID=7 PMI_SIZE=2;"
      "for n in 1 2; do for r in 0 1; do PMI_RANK=$r workload \"$n*fence:f\"; done; done");
  EXPECT_HAS(run(1, "kbudget check b --reports r"), "1 of 2 tests failed");
  run(0, "kbudget check b --update --reports r --job '7#1'");
  EXPECT_HAS(run(3, "kbudget check b --reports r"), "holds 2 jobs");
  EXPECT_HAS(run(1, "kbudget check b --reports r --job '7#2'"), "counted 2");
}

TEST_F(Launcher, ChainsAToolNamedInTheOlderVariable) {
  folder.write("b", "kbudget 2\nfences().global() == 1\n");
  const std::string other = "$TOOLS/liblogging_tool.so ";
  const std::string alone = sh("KOKKOS_TOOLS_LIBS=" + other + "workload fence:f").out;
  EXPECT_HAS(alone, "fence f");
  const std::string check = "KOKKOS_PROFILE_LIBRARY=" + other + "kbudget check b -- workload fence:f";
  EXPECT_EQ(sh(check).out, alone + "b: 1 budget holds\n");
  EXPECT_EQ(sh("KOKKOS_TOOLS_LIBS=" + other + check).out, alone + "b: 1 budget holds\n");
}
