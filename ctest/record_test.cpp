#include <nlohmann/json.hpp>

#include "stepper.hpp"

using Record = Stepper;

TEST_F(Record, BlamesTheNewLineAndNothingElse) {
  run(0, check("stepper 100", "--update"));
  run(0, check("stepper_moved 100"));
  for (const std::string change : {"stray_copy", "rare_fence", "mirror"}) {
    const std::string out = run(1, check("stepper 100 " + change));
    EXPECT_EQ(out.rfind(line(change) + ": new\n", 0), 0U) << out;
    EXPECT_HAS(out, ": 1 change from the record");
    EXPECT_LE(line_count(out), 10);
  }
  EXPECT_HAS(run(1, check("stepper 100 second_fence")), " or " + line("second_fence") + ": new\n");
  EXPECT_HAS(run(1, check("stepper 100 second_output")), "called from " + line("second_output"));
  EXPECT_HAS(run(1, check("stepper 100 mirror")), "transfer");
  EXPECT_HAS(run(1, check("stepper_moved 100 rare_fence")), "stepper.cpp:10");
}

TEST_F(Record, GivesTheSameLinesAndNumbersAsADiff) {
  run(0, check("stepper 100", "--update -o before"));
  const std::string out = run(1, check("stepper 100 rare_fence", "-o after"));
  EXPECT_EQ(run(1, "kbudget diff before after --html d.html") + "b: 1 change from the record\n" + cpu_build_line, out);
  EXPECT_HAS(folder.read("d.html"), line("rare_fence") + ": new");
  EXPECT_EQ(nlohmann::json::parse(run(1, "kbudget diff before after --json"))["changes"][0]["rows"][0]["by"], 4);
}

TEST_F(Record, ByStepHoldsForAnyNumberOfStepsButNotForARareFence) {
  for (const std::string steps : {"25", "61", "100", "333"}) {
    run(0, ("kbudget run -o " + steps).append(" -- stepper " + steps));
    run(0, ("kbudget run -o rare" + steps).append(" -- stepper " + steps + " rare_fence"));
  }
  for (const std::string per : {"step", "tick", "advance"}) {
    for (const std::string recorded : {"61", "100"}) {
      run(0, ("rm -f b; kbudget check b --update --per " + per).append(" --reports " + recorded));
      for (const std::string steps : {"25", "61", "100", "333"}) {
        SCOPED_TRACE(folder.read("b"));
        run(0, "kbudget check b --reports " + steps);
        EXPECT_HAS(run(1, "kbudget check b --reports rare" + steps), line("rare_fence")) << steps;
      }
    }
  }
  run(0, check("stepper 40", "--per advance"));
  EXPECT_HAS(run(2, check("stepper 100", "--per other")), "pass --update");
  EXPECT_HAS(run(2, check("stepper 100", "--update --per typo")), "no region, mark or kernel is named \"typo\"");
}

TEST_F(Record, WithCeilingsPassesWhatIsBetterAndNothingWorse) {
  run(0, check("stepper 100", "--update --mpi-calls"));
  run(1, check("stepper 100 fewer_fences"));
  run(0, check("stepper 100", "--update --ceilings"));
  EXPECT_HAS(run(0, check("stepper 100 fewer_fences")), "does less than is recorded");
  EXPECT_HAS(run(1, check("stepper 100 large_copy")), line("large_copy"));
  EXPECT_HAS(run(1, check("stepper 100 grow_by_assignment")), "peak memory");
  const std::string unfenced = run(1, check("stepper 100 no_fence_before_send"));
  EXPECT_HAS(unfenced, line("send"));
  EXPECT_HAS(unfenced, "unfenced MPI calls");
  const std::string listed = run(0, "KBUDGET_UPDATE=1 " + check("stepper 100 fewer_fences stray_copy"));
  EXPECT_LT(listed.find(line("stray_copy") + ": new"), listed.find(": less"));
  EXPECT_HAS(listed, ": less");
  EXPECT_HAS(listed, "KBUDGET_UPDATE is set");
}

TEST_F(Record, HoldsANewConfigurationToTheSharedPart) {
  run(0, check("$MPIRUN 2 stepper 30", "--update --mpi-calls"));
  const auto lines = line_count(folder.read("b"));
  EXPECT_HAS(run(0, check("$MPIRUN 3 stepper 30")), "there is no record for");
  EXPECT_HAS(run(1, check("$MPIRUN 3 stepper 30 rare_fence")), line("rare_fence"));
  EXPECT_HAS(run(1, check("$MPIRUN 3 stepper 30 no_fence_before_send")), "unfenced MPI calls");
  EXPECT_HAS(run(0, check("$MPIRUN 3 stepper 30", "--update")), "which does the same as");
  EXPECT_EQ(line_count(folder.read("b")), lines + 1);
}

TEST_F(Record, HoldsHazardsAndWasteOnTheSimulatedGpu) {
  if (sh("command -v stepper_on_gpu").code != 0) GTEST_SKIP() << "there is no simulated GPU";
  run(0, check("stepper 30", "--update --ceilings --mpi-calls"));
  EXPECT_HAS(run(0, check("stepper_on_gpu 30")), "there is no record for");
  run(0, check("stepper_on_gpu 30", "--update"));
  const std::string race = run(1, check("stepper_on_gpu 30 no_fence_before_send"));
  EXPECT_HAS(race, "race on \"field\": MPI_Allreduce reads it at " + line("send"));
  EXPECT_LE(line_count(race), 10);
  const std::string mirror = run(1, check("stepper_on_gpu 30 mirror"));
  EXPECT_EQ(mirror.rfind(line("mirror") + ": new\n", 0), 0U) << mirror;
  EXPECT_HAS(mirror, "wasted write");
  EXPECT_HAS(run(3, "KBUDGET_OBSERVE=none " + check("stepper_on_gpu 30")), "was not tracked");
}

TEST_F(Record, ReadsABudgetFromAPipeButCannotUpdateOne) {
  run(0, check("stepper 3", "--update") + " && cat b | kbudget check /dev/stdin -- stepper 3");
  EXPECT_HAS(run(2, "cat b | kbudget check /dev/stdin --update -- stepper 3"), "cannot be updated");
  run(0, "echo > b && " + check("stepper 3", "--update"));
}
