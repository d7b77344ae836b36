#include <nlohmann/json.hpp>

#include "model/mpi_names.hpp"
#include "shell.hpp"

using MpiGate = Shell;

TEST_F(MpiGate, GetsWholeReportsWheneverMpiEnds) {
  folder.write("b", "kbudget 2\nmpi::sum(fences().user()) == 2\n");
  for (const std::string order :
       {"mpi-init fence:f mpi-finalize finalize", "mpi-init fence:f finalize mpi-finalize", "fence:f"}) {
    run(0, "kbudget check b -- $MPIRUN 2 workload " + order);
  }
}

TEST_F(MpiGate, NamesTheRankThatRegressedOrFellSilent) {
  const std::string job = " -- $MPIRUN 4 workload mpi-init kernel:k 0@copy:io ";
  run(0, "kbudget check b --update" + job + "mpi-finalize");
  EXPECT_HAS(folder.read("b"), "only [rank=0]");
  EXPECT_HAS(run(1, "kbudget check b" + job + "2@fence:stray mpi-finalize"),
             ": new, on rank 2\n  +1  (top level)  global fence \"stray\"  0 -> 1");
  EXPECT_HAS(run(3, "kbudget check b" + job + "mpi-finalize 3@exit:0"), "rank 3 never finalized");
  EXPECT_HAS(run(3, "kbudget check b -- $MPIRUN 2 workload mpi-init 0@start mpi-finalize"),
             "no report from rank 1 of 2");
}

TEST_F(MpiGate, KeepsTwoJobsInOneFolderApart) {
  for (const char* count : {"1", "2"}) folder.write(count, std::string("kbudget 2\nfences().user() == ") + count);
  const auto job = [](const std::string& count) {
    return "kbudget check " + count + " -o r -- $MPIRUN 4 workload mpi-init '" + count + "*fence:f' mpi-finalize";
  };
  run(0, job("1") + " & " + job("2") + " && wait $!");
  int reports = 0;
  for (const auto& entry : std::filesystem::directory_iterator(folder / "r")) {
    EXPECT_EQ(nlohmann::json::parse(contents(entry.path()))["ranks"], 4);
    ++reports;
  }
  EXPECT_EQ(reports, 8);
  EXPECT_HAS(run(3, "kbudget check 1 --reports r"), "holds 2 jobs");
}

TEST_F(MpiGate, ObservesMpiCallsOnRequest) {
  folder.write("b", "kbudget 2\nmpi_calls().named(\"MPI_Barrier\") == 1\nmpi_calls().unfenced() == 0\n");
  run(0, "kbudget check b --mpi-calls -- $MPIRUN 2 workload mpi-init kernel:k fence:f barrier mpi-finalize");
  EXPECT_HAS(run(1, "kbudget check b --mpi-calls -- $MPIRUN 2 workload mpi-init kernel:pack barrier mpi-finalize"),
             "MPI_Barrier with kernel \"pack\" in flight");
  EXPECT_HAS(run(3, "kbudget check b -- $MPIRUN 2 workload mpi-init start barrier mpi-finalize"), "not observed");
  for (const std::string flag : {"", "--mpi-calls"}) {
    EXPECT_HAS(run(0, "kbudget check b " + flag +
                          " -- $MPIRUN 1 counted_workload mpi-init start count barrier check:b mpi-finalize"),
               "library: all budgets hold");
  }
}

TEST_F(MpiGate, ShowsAndTracesAllRanks) {
  EXPECT_HAS(
      run(0,
          "kbudget run --trace t.json -- $MPIRUN 3 workload mpi-init start 1@push:io '1@4*fence:f' 1@pop mpi-finalize"),
      "in io, 0-4 a rank, most on 1");
  EXPECT_LACKS(run(0, "kbudget show kbudget-reports --rank 2"), " io");
  const nlohmann::json trace = nlohmann::json::parse(folder.read("t.json"));
  std::string processes;
  for (const auto& event : trace["traceEvents"]) {
    processes += event["name"] == "process_name" ? event["pid"].dump() : "";
  }
  EXPECT_EQ(processes, "123");
}

TEST_F(MpiGate, WrapsExactlyTheCallsThatBudgetsMayName) {
  std::vector<std::string> names = kbudget::detail::counted_mpi_calls();
  // These are no events, and are wrapped only to follow who may use a buffer.
  names.insert(names.end(), {"MPI_Send_init",
                             "MPI_Ssend_init",
                             "MPI_Bsend_init",
                             "MPI_Rsend_init",
                             "MPI_Recv_init",
                             "MPI_Test",
                             "MPI_Testall",
                             "MPI_Testany",
                             "MPI_Testsome",
                             "MPI_Request_get_status",
                             "MPI_Request_free",
                             "MPI_Cancel",
                             "MPI_Iprobe",
                             "MPI_Improbe",
                             "MPI_Finalize",
                             "MPI_Pack",
                             "MPI_Unpack",
                             "MPI_Pack_external",
                             "MPI_Unpack_external",
                             "MPI_Reduce_local",
                             "MPI_Get_accumulate",
                             "MPI_Fetch_and_op",
                             "MPI_Compare_and_swap",
                             "MPI_Rput",
                             "MPI_Rget",
                             "MPI_Raccumulate",
                             "MPI_Rget_accumulate"});
  for (const std::string call :
       {"create", "attach", "allocate", "allocate_shared", "unlock", "unlock_all", "flush", "flush_all", "flush_local",
        "flush_local_all", "complete", "free", "wait", "test", "sync"}) {
    names.push_back("MPI_Win_" + call);
  }
  std::sort(names.begin(), names.end());
  std::string expected;
  for (const std::string& name : names) expected += name + "\n";
  // Nor are these, which not every MPI has. A large-count form counts under the plain name.
  const std::string optional =
      "MPI_(File_.*|Isendrecv.*|P(send_init|recv_init|ready.*|arrived)|Request_get_status_.*|"
      "(Barrier|Bcast|All.*|Gather.*|Scatter.*|Reduce.*|Scan|Exscan|Neighbor_.*)_init)";
  EXPECT_EQ(run(0,
                "nm -D --defined-only $(dirname $(kbudget --tool-path))/libkbudget_mpi_preload.so | grep -ow 'MPI_.*' "
                "| grep -v MPI_Init | sed 's/_c$//' | grep -Evx '" +
                    optional + "' | LC_ALL=C sort -u"),
            expected);
}

TEST_F(MpiGate, RecordsUnlikeRanksApartForACheckThatIsNotCollective) {
  const std::string job = " $MPIRUN 2 counted_workload mpi-init start count kernel:k ";
  run(0, "KBUDGET_UPDATE=1" + job + "1@fence:f check:b mpi-finalize");
  EXPECT_LACKS(run(0, job + "1@fence:f check:b mpi-finalize"), "global fence");
  EXPECT_HAS(run(0, job + "fence:f check:b mpi-finalize"), "global fence \"f\"  0 -> 1");
}
