#include "shell.hpp"

class GtestMain : public Shell {
 protected:
  // Also prints each rank's exit code.
  [[nodiscard]] std::string run_tests(const std::string& arguments) const {
    return run(0, "$MPIRUN 4 sh -c 'failing_ranks --gtest_color=no " + arguments + "; echo exit=$?'");
  }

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
  for (const std::string test : {"Stuck.Asserts", "Stuck.Throws", "CollectiveTearDown.Asserts"}) {
    folder.write("r.xml", "an old pass");
    const Result result =
        sh("KBUDGET_FAILURE_WAIT=0.5 $MPIRUN 4 failing_ranks --gtest_output=xml:r.xml --gtest_filter=" + test);
    EXPECT_NE(result.code, 0);
    EXPECT_HAS(result.all(), test + " on rank 1");
    EXPECT_HAS(result.all(), "the reason");
    EXPECT_HAS(folder.read("r.xml"), "failures=\"1\"");
  }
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

TEST_F(GtestMain, ListsEachTestOnce) { EXPECT_EQ(occurrences(run_tests("--gtest_list_tests"), "Healthy."), 1); }
