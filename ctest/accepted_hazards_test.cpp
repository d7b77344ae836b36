#include <nlohmann/json.hpp>

#include "stepper.hpp"

class AcceptedHazards : public Stepper {
 protected:
  const std::string racing = "stepper_on_gpu 30 no_fence_before_send";
  // What a hazard brings with it is left out, so that nothing else can fail.
  void accept_race(const std::string& options = "") const {
    folder.write("b", "kbudget 2\nignore mpi_calls()\nignore fences()\n");
    run(0, check(racing, "--update --accept-hazards --mpi-calls " + options));
  }
};

TEST_F(AcceptedHazards, AreNeverRecordedByAnUpdateAlone) {
  const std::string first = run(1, check(racing, "--update --mpi-calls --junit j.xml"));
  EXPECT_HAS(first, "race on \"field\": MPI_Allreduce reads it at " + line("send"));
  EXPECT_HAS(first, "--accept-hazards");
  EXPECT_HAS(first, "b: 1 change from the record, with 1 hazard that it does not accept");
  EXPECT_HAS(folder.read("j.xml"), "failures=\"1\"");
  EXPECT_HAS(folder.read("b"), "\"pack\" 30");
  EXPECT_LACKS(folder.read("b"), "field\":");
  EXPECT_HAS(run(1, check(racing, "--update")), "already up to date");
  run(1, "KBUDGET_ACCEPT_HAZARDS=1 " + check(racing));
  EXPECT_HAS(run(2, check(racing, "--accept-hazards")), "needs --update");

  EXPECT_HAS(run(0, "KBUDGET_UPDATE=1 KBUDGET_ACCEPT_HAZARDS=1 " + check(racing)), "accepted race on \"field\"");
  EXPECT_HAS(folder.read("b"),
             "\naccept race on \"field\": mpi_call \"MPI_Allreduce\" reads in \"stepper.cpp: exchange\", after kernel "
             "\"pack\" writes in \"stepper.cpp: exchange\"; 30 times at 1 place\n");
  EXPECT_HAS(run(0, check(racing)), "budgets hold, with 1 accepted hazard");
  EXPECT_HAS(run(0, check(racing, "--update")), "already up to date");
  run(1, "sed -i /^accept/d b && " + check(racing));
}

TEST_F(AcceptedHazards, SurviveMovedLinesOptimizationAndOtherSizes) {
  accept_race("--per step");
  run(0, check("stepper_moved_on_gpu 30 no_fence_before_send"));
  run(0, check("stepper_on_gpu 95 no_fence_before_send"));
  run(0, check("$MPIRUN 2 " + racing));
  run(0, check("$MPIRUN 2 stepper_moved_on_gpu 95 no_fence_before_send", "--update"));
  EXPECT_HAS(folder.read("b"), "95 times at 1 place");
  run(0, check("stepper_on_gpu 3 host_read", "--update --accept-hazards"));
  run(0, check("stepper_moved_on_gpu 3 host_read"));
}

TEST_F(AcceptedHazards, HideNoOther) {
  accept_race("--per step");
  const std::string accepted = folder.read("b");
  const std::vector<std::pair<std::string, std::string>> others = {
      {"stepper_on_gpu 30 no_send host_read", "wrong side for \"field\": host code reads it at " + line("host_read")},
      {racing + " no_send peek", "MPI_Allreduce reads it at " + line("peek")},
      {"stepper_on_gpu 10 no_fence_before_send second_send", "MPI_Allreduce reads it at " + line("second_send")}};
  for (const auto& [command, hazard] : others) {
    folder.write("b", accepted);
    for (const char* options : {"", "--update", ""}) EXPECT_HAS(run(1, check(command, options)), hazard);
    run(0, check(command, "--update --accept-hazards") + " && " + check(command));
  }
  EXPECT_HAS(folder.read("b"), "20 times at 2 places");
  EXPECT_HAS(run(0, check("stepper_on_gpu 10 no_fence_before_send")), "gone from 1 of 2 places");
}

TEST_F(AcceptedHazards, HideNoneOnAnotherRankThatCountsAlike) {
  folder.write("b", "kbudget 2\nignore mpi_calls()\n");
  run(0, check("$MPIRUN 2 " + racing, "--update --accept-hazards --mpi-calls"));
  EXPECT_HAS(run(1, check("$MPIRUN 1 " + racing + " : -n 1 " + racing + " no_send peek")),
             line("peek") + ": new, on rank 1");
}

TEST_F(AcceptedHazards, GoByAsMuchOfTheirFunctionsNamesAsBothBuildsTell) {
  run(0, check("stepper_on_gpu 3 probe", "--update --accept-hazards"));
  EXPECT_HAS(folder.read("b"), "\"stepper.cpp: Probe::read\"");
  run(0, check("stepper_moved_on_gpu 3 probe"));
  run(1, check("stepper_on_gpu 3 other_probe"));
  run(0, "sed -i s/Probe::read/read/ b && " + check("stepper_on_gpu 3 probe"));
  run(1, "sed -i s/stepper.cpp:.read/other.cpp:\\ read/ b && " + check("stepper_on_gpu 3 probe"));
}

TEST_F(AcceptedHazards, MayNotBecomeMoreFrequent) {
  accept_race();
  run(0, "sed -i 's/30 times/29 times/' b");
  EXPECT_HAS(run(1, check(racing)), line("send") + ": more");
  run(0, check(racing, "--update"));
}

TEST_F(AcceptedHazards, MayNotBecomeMoreFrequentAtFewerPlaces) {
  accept_race();
  EXPECT_HAS(run(0, "sed -i 's/at 1 place/at 2 places/' b && " + check(racing)), "gone from 1 of 2 places");
  EXPECT_HAS(run(1, "sed -i 's/30 times/29 times/' b && " + check(racing)), line("send") + ": more");
  run(0, check(racing, "--update"));
  EXPECT_HAS(folder.read("b"), "30 times at 1 place");
}

TEST_F(AcceptedHazards, AreNamedWhenTheyAreGone) {
  accept_race();
  const std::string accepted = folder.read("b");
  EXPECT_HAS(
      run(0, check("stepper_on_gpu 30")),
      "an accepted hazard is gone, and --update stops accepting it: race on \"field\": MPI_Allreduce reads it at "
      "stepper.cpp: exchange");
  const std::string on_cpu = run(0, check("stepper 30 no_fence_before_send"));
  EXPECT_LACKS(on_cpu, "gone");
  EXPECT_HAS(on_cpu, "budgets hold; not all hazards could be seen");
  EXPECT_HAS(run(3, "KBUDGET_OBSERVE=none " + check(racing, "--update")), "was not updated");
  EXPECT_EQ(folder.read("b"), accepted);
  EXPECT_HAS(run(0, check("stepper_on_gpu 30", "--update")), "-30  race on \"field\"");
  run(1, check(racing));
}

TEST_F(AcceptedHazards, OfVersionTwoAreKeptAndDoNotGrow) {
  const std::string twelve = "stepper_on_gpu 12 no_fence_before_send";
  run(0, "sed '1a ignore mpi_calls()' $SOURCE/ctest/fixtures/format2.budget > b && " + check(twelve));
  for (const char* options : {"", "--update"}) EXPECT_HAS(run(1, check(twelve + " peek", options)), line("peek"));
  EXPECT_HAS(run(0, check(twelve) + " && " + check(twelve, "--update")), "accepted race on \"field\"");
  run(1, check(twelve + " no_send peek"));
}

TEST_F(AcceptedHazards, AreThoseOfEachTestInASuite) {
  const auto suite = [&](const std::string& more) { return "sh -c '" + racing + "; stepper_on_gpu 3" + more + "'"; };
  EXPECT_HAS(run(1, check(suite(""), "--update --mpi-calls")), "1 of 2 tests failed");
  run(0, check(suite(""), "--update --accept-hazards"));
  EXPECT_HAS(run(0, check(suite(""))), "in 2 tests");
  run(1, check(suite(" host_read"), "--update"));
}

TEST_F(AcceptedHazards, AreNotMistakenForThoseThatNothingChecks) {
  for (const char* rules : {"kernels() >= 0\n", "hazards().stale() == 0\n"}) {
    folder.write("b", std::string("kbudget 2\n") + rules);
    const std::string out = run(0, check(racing, "--mpi-calls"));
    EXPECT_HAS(out, "the run has 30 hazards that the file does not check");
    EXPECT_HAS(out, "b: 1 budget holds; the run has hazards that were not checked");
  }
  folder.write("b", "kbudget 2\nignore hazards()\n");
  EXPECT_HAS(run(0, check(racing, "--update --mpi-calls")), "hazards that were not checked");
  for (const std::string launcher : {"", "$MPIRUN 2 "})
    EXPECT_HAS(run(0, "rm b; " + check(launcher + racing, "--update")), "hold; not all hazards could be seen");
  EXPECT_HAS(run(0, "kbudget run -o r -- " + racing), "MPI calls were not observed");
  EXPECT_HAS(run(0, "kbudget check --reports r"), "holds; not all hazards could be seen");
}

using GateWithNoFile = Stepper;

TEST_F(GateWithNoFile, FailsOnAnyHazardAndObservesMpi) {
  EXPECT_EQ(run(0, "kbudget check -- $MPIRUN 2 stepper_on_gpu 3"), "hazard check: 1 budget holds\n");
  const std::string out = run(1, "kbudget check -o r --json r.json -- $MPIRUN 2 stepper_on_gpu 3 no_fence_before_send");
  EXPECT_HAS(out, "hazards() == 0: counted 3 on ranks 0-1");
  EXPECT_HAS(out, line("send"));
  EXPECT_EQ(nlohmann::json::parse(folder.read("r.json"))["holds"], false);
  run(1, "KBUDGET_UPDATE=1 kbudget check --reports r");
  const std::string suite = run(1, "kbudget check -- sh -c 'stepper_on_gpu 3; stepper_on_gpu 3 host_read'");
  EXPECT_HAS(suite, "test \"stepper_on_gpu 3 host_read\"\n  hazards() == 0");
  EXPECT_HAS(suite, "hazard check: 1 of 2 tests failed");
  EXPECT_HAS(run(3, "kbudget check -- sh -c 'stepper_on_gpu 3 host_read; false'"), line("host_read"));
  EXPECT_EQ(run(0, "ls -A"), "r\nr.json\n");
}

TEST_F(GateWithNoFile, SeesATestThatHasAGateOfItsOwn) {
  folder.write("b", "kbudget 2\nkernels() >= 0\n");
  const std::string suite = " -- sh -c 'stepper_on_gpu 2 && kbudget check b -- $MPIRUN 2 stepper_on_gpu 3 host_read'";
  EXPECT_HAS(run(1, "kbudget check" + suite), "test \"stepper_on_gpu 3 host_read\" on 2 ranks\n  hazards() == 0");
  EXPECT_HAS(run(0, "kbudget run --trace t.json" + suite), "2 tests: 1 with hazards");
}

TEST_F(GateWithNoFile, NeverPassesWhatItCouldNotSee) {
  EXPECT_HAS(run(3, "kbudget check -- stepper 3"), "this is a CPU build");
  EXPECT_HAS(run(3, "KBUDGET_OBSERVE=none kbudget check -- stepper_on_gpu 3"), "which is off");
  EXPECT_HAS(run(3, "kbudget check -- workload_on_gpu kernel:k"), "nothing in this run used");
  EXPECT_HAS(run(3, "kbudget check -- true"), "never loaded");
  EXPECT_HAS(run(2, "kbudget check '' -- stepper_on_gpu 3"), "is empty");
  EXPECT_HAS(run(2, "kbudget check --update -- stepper_on_gpu 3"), "need a budget file");
}

TEST_F(GateWithNoFile, IsNotContradictedByShowOrDiff) {
  run(0, "kbudget run --mpi-calls -o race -- stepper_on_gpu 3 no_fence_before_send");
  EXPECT_HAS(run(0, "kbudget show race --select 'marks()'"), "the selector leaves out the hazards of 1 line");
  run(0, "kbudget run --mpi-calls -o side -- stepper_on_gpu 3 no_send host_read");
  EXPECT_HAS(run(1, "kbudget diff race side --select 'hazards()'"), "wrong side for \"field\"");
  run(0,
      "kbudget run -o seen -- workload_on_gpu start && KBUDGET_OBSERVE=none kbudget run -o unseen -- workload_on_gpu "
      "start");
  EXPECT_HAS(run(1, "kbudget diff seen unseen"), "only the first run could see all hazards");
}
