#include "shell.hpp"

class GtestMain : public Shell {
 protected:
  // Also prints each rank's exit code.
  [[nodiscard]] std::string run_tests(const std::string& arguments, const std::string& variables = "") const {
    return run(0, variables + " $MPIRUN 4 sh -c 'failing_ranks --gtest_color=no " + arguments + "; echo exit=$?'");
  }

  // Launchers differ in their exit codes.
  [[nodiscard]] std::string errors_of_failing(const std::string& command) const {
    const Result result = sh(command);
    EXPECT_NE(result.code, 0) << command;
    return result.err;
  }

  static constexpr const char* skip_for_ctest = "[  SKIPPED ]";

  static int occurrences(const std::string& text, const std::string& part) {
    int count = 0;
    for (std::size_t at = text.find(part); at != std::string::npos; at = text.find(part, at + 1)) ++count;
    return count;
  }
};

TEST_F(GtestMain, LeavesATestOnAllRanksAndRunsTheNext) {
  const std::string out = run_tests("--gtest_filter=Fatal.*:Healthy.*");
  EXPECT_EQ(occurrences(out, "counted 3 on rank 1 (ranks 0, 2-3 hold)"), 1) << out;
  EXPECT_EQ(occurrences(out, "[       OK ] Healthy.Passes"), 1);
  EXPECT_EQ(occurrences(out, "exit=1"), 4);
  EXPECT_LACKS(out, "went on");
}

TEST_F(GtestMain, ReportsAFailureOfRankOneAlone) {
  const std::string out = run_tests("--gtest_filter=Local.*:Healthy.* --gtest_output=xml:r.xml");
  EXPECT_EQ(occurrences(out, "exit=1"), 4);
  for (const std::string& text : {out, folder.read("r.xml")}) {
    EXPECT_HAS(text, "on rank 1: fences() == 0: counted 3");
    EXPECT_HAS(text, "stray <&> \\001\\377");
  }
  EXPECT_HAS(folder.read("r.xml"), "tests=\"2\" failures=\"1\"");
  if (sh("command -v xmllint").code != 0) GTEST_SKIP() << "xmllint is missing";
  run(0, "xmllint --noout r.xml");
}

TEST_F(GtestMain, EndsTheJobWhenTheOthersWaitInsideMpi) {
  for (const std::string test :
       {"Stuck.Asserts", "Stuck.Throws", "Stuck.ExpectsAndReceives", "CollectiveTearDown.Asserts"}) {
    folder.write("r.xml", "an old pass");
    const Result result =
        sh("KBUDGET_FAILURE_WAIT=0.5 $MPIRUN 4 failing_ranks --gtest_output=xml:r.xml --gtest_filter=" + test);
    EXPECT_NE(result.code, 0);
    EXPECT_HAS(result.all(), test + " on rank 1");
    EXPECT_HAS(result.all(), "the reason");
    EXPECT_HAS(folder.read("r.xml"), "failures=\"1\"");
    EXPECT_LACKS(result.all(), "abort on another thread");
  }
}

TEST_F(GtestMain, EndsTheJobWhenTheOthersWaitForARankThatSkipped) {
  for (const std::string place : {"IN_SET_UP", "IN_SUITE_SET_UP", "IN_TEST"}) {
    const Result result =
        sh(place + "=skip+wait KBUDGET_FAILURE_WAIT=0.5 $MPIRUN 3 failing_ranks '--gtest_filter=Told.*'");
    EXPECT_NE(result.code, 0);
    EXPECT_HAS(result.all(), "Skipped on rank 1\nthe reason");
    EXPECT_HAS(result.all(), "abort on the main thread");
    EXPECT_LACKS(result.all(), skip_for_ctest);
  }
}

TEST_F(GtestMain, PrintsAFailureBeforeItsRankCrashes) {
  const std::string errors = errors_of_failing("$MPIRUN 2 failing_ranks '--gtest_filter=Crash.*'");
  EXPECT_HAS(errors, "Failure on rank 1, in Crash.FollowsAFailure");
  EXPECT_HAS(errors, "the reason");
}

TEST_F(GtestMain, ShowsASkipOfOneRankAndSkipsOnAll) {
  for (const std::string place : {"IN_SET_UP", "IN_SUITE_SET_UP", "IN_TEST"}) {
    const std::string out = run_tests("--gtest_filter=Told.*", place + "=skip");
    EXPECT_EQ(occurrences(out, "exit=0"), 4) << out;
    EXPECT_HAS(out, "skipped on rank 1: the reason");
    EXPECT_HAS(out, skip_for_ctest);
    EXPECT_EQ(occurrences(out, "went on"), place == "IN_TEST" ? 4 : 0) << out;
  }
}

TEST_F(GtestMain, NeverLetsASkipHideAFailureFromCTest) {
  for (const std::string wrong : {"IN_SET_UP=assert", "IN_SUITE_SET_UP=assert", "IN_SUITE_SET_UP=expect",
                                  "IN_SET_UP=expect IN_TEST=skip", "IN_TEST=skip IN_SUITE_TEAR_DOWN=expect",
                                  "IN_TEST=skip IN_TEAR_DOWN=assert", "IN_SET_UP=skip IN_TEAR_DOWN=expect"}) {
    const std::string out = run_tests("--gtest_filter=Told.*", wrong);
    EXPECT_EQ(occurrences(out, "exit=1"), 4) << wrong << '\n' << out;
    EXPECT_HAS(out, "on rank 1");
    EXPECT_LACKS(out, skip_for_ctest);
    EXPECT_LACKS(run(1, wrong + " failing_ranks '--gtest_filter=Told.*' --gtest_repeat=2"), skip_for_ctest);
  }
}

TEST_F(GtestMain, RunsNoTestOfASuiteThatOneRankFailedToSetUp) {
  const std::string out = run_tests("--gtest_filter=Told.*:Healthy.*", "IN_SUITE_SET_UP=expect");
  EXPECT_EQ(occurrences(out, "SetUpTestSuite failed on rank 1"), 2) << out;
  EXPECT_LACKS(out, "went on");
  EXPECT_HAS(out, "[       OK ] Healthy.Passes");
}

TEST_F(GtestMain, FailsEachTestIfOneRankCannotSetUpAnEnvironment) {
  EXPECT_LACKS(run_tests("--gtest_filter=Told.* --gtest_output=xml:r.xml", "IN_SET_UP=assert"), "went on");
  EXPECT_HAS(folder.read("r.xml"), "tests=\"2\" failures=\"2\"");
  EXPECT_HAS(folder.read("r.xml"), "SetUp failed on rank 1");
}

TEST_F(GtestMain, EndsAJobWhoseRanksRunUnlikeTests) {
  const std::string errors =
      errors_of_failing("$MPIRUN 1 failing_ranks --gtest_filter=Told.First : -n 1 failing_ranks --gtest_filter=None");
  EXPECT_HAS(errors, "rank 0 is at the set-up and rank 1 at the end of its tests");
}

TEST_F(GtestMain, EndsTheJobWhenRankZeroCannotWriteItsResults) {
  const std::string errors = errors_of_failing("$MPIRUN 2 failing_ranks --gtest_output=xml:/dev/null/r.xml");
  EXPECT_HAS(errors, "kbudget: rank 0: ");
  EXPECT_HAS(errors, "abort on the main thread");
}

TEST_F(GtestMain, WaitsForASlowHealthyRank) {
  run(0, "KBUDGET_FAILURE_WAIT=0.2 $MPIRUN 2 failing_ranks '--gtest_filter=Slow.*:Healthy.*' --gtest_shuffle");
  EXPECT_HAS(run(1, "KBUDGET_FAILURE_WAIT=soon failing_ranks"), "give a number of seconds");
}

TEST_F(GtestMain, GivesEachJobItsOwnFileInASharedFolder) {
  const std::string job = "$MPIRUN 4 failing_ranks '--gtest_filter=Healthy.*' --gtest_output=xml:results/";
  run(0, job + " & " + job + " && wait $!");
  EXPECT_EQ(run(0, "ls results"), "failing_ranks.xml\nfailing_ranks_1.xml\n");
  for (const char* file : {"results/failing_ranks.xml", "results/failing_ranks_1.xml"}) {
    EXPECT_HAS(folder.read(file), "tests=\"1\" failures=\"0\"");
  }
}

TEST_F(GtestMain, ListsEachTestOnce) {
  EXPECT_EQ(occurrences(run_tests("--gtest_list_tests"), "Healthy."), 1);
  folder.write("flags", "--gtest_list_tests\n");
  EXPECT_EQ(occurrences(run_tests("--gtest_flagfile=flags"), "Healthy."), 1);
}

TEST_F(GtestMain, ListsTestsWithoutMpi) {
  EXPECT_HAS(run(0, "MPI_CANNOT_START=1 failing_ranks --gtest_list_tests"), "Healthy.");
}

TEST_F(GtestMain, RunsTheTestsIfListingIsTurnedOff) {
  for (const std::string flags : {"--gtest_list_tests=0", "--gtest_list_tests --gtest_list_tests=false"}) {
    EXPECT_EQ(occurrences(run_tests(flags + " --gtest_filter=Told.*"), "of 4 went on"), 4);
  }
}

TEST_F(GtestMain, DiscoversTestsForSeveralRanksUnderOldAndNewPolicies) {
  for (const std::string settings : {"-DPOLICIES=3.21 -DMODE=POST_BUILD", "-DPOLICIES=3.31 -DMODE=PRE_TEST"}) {
    run(0, "rm -rf build && \"$CMAKE\" -S \"$SOURCE/ctest/discovery\" -B build \"-DMPIRUN=$MPIRUN\" " + settings +
               " && MPI_CANNOT_START=1 \"$CMAKE\" --build build");
    const std::string ctest = " \"$CTEST\" --test-dir build -V -R 'Told.Collective'";
    const std::string out = run(0, ctest);
    EXPECT_HAS(out, "rank 1 of 2 went on");
    EXPECT_HAS(out, "rank 2 of 3 went on");
    EXPECT_HAS(out, " out of 2");
    EXPECT_HAS(run(8, "IN_SET_UP=assert" + ctest + ".np2"), "mpi.Told.Collective.np2 (Failed)");
    EXPECT_HAS(run(8, "IN_SUITE_SET_UP=expect" + ctest + ".np2"), "mpi.Told.Collective.np2 (Failed)");
    EXPECT_HAS(run(0, "IN_SET_UP=skip" + ctest + ".np2"), "mpi.Told.Collective.np2 (Skipped)");
  }
}
