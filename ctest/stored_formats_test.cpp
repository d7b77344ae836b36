// The fixtures were written by released versions of kbudget, and must never change.

#include "shell.hpp"

using StoredFormats = Shell;

TEST_F(StoredFormats, OfVersionOneStillOpen) {
  const std::string fixtures = "$SOURCE/ctest/fixtures/format1";
  EXPECT_HAS(run(0, "kbudget check " + fixtures + ".budget --tag case=fixture --reports " + fixtures + ".json"),
             "budgets hold");
  EXPECT_HAS(run(0, "kbudget show " + fixtures + ".json"), "Kokkos 4.5.1 on Serial, 1 rank");
  run(0, "cp " + fixtures + ".budget b && kbudget check b --update --tag case=fixture --reports " + fixtures +
             ".json && kbudget check b --tag case=fixture --reports " + fixtures + ".json");
  EXPECT_HAS(folder.read("b"),
             "kbudget 3\n\n# Every later release must read this file as it is.\ncopies().per(\"step\") == 1\n");
}

TEST_F(StoredFormats, OfVersionOneAreUpdatedWithTheirCommentsAndRules) {
  const std::string check_reports = "kbudget check b --reports $SOURCE/ctest/fixtures/format1_ranks --tag gpu_aware=no";
  run(0, "cp $SOURCE/ctest/fixtures/format1_ranks.budget b && " + check_reports);
  const std::string old = folder.read("b");
  run(0, check_reports + " --update && " + check_reports);
  const std::string migrated = folder.read("b");
  for (const char* kept : {"kbudget 3\n", "# The solver's own limits.\nfences().user() <= 9  # agreed\n",
                           "inherited [backend=Serial kokkos=4.5 ranks=1"}) {
    EXPECT_HAS(migrated, kept);
  }
  EXPECT_HAS(old, "rank=1]");
  EXPECT_LACKS(migrated, "ranks=2 gpu_aware=no rank=1]");
  EXPECT_HAS(run(0, check_reports + " --update"), "already up to date");
}

TEST_F(StoredFormats, OfVersionOneTakeAWholeGoogleTestProgramAsOne) {
  run(0, "cp $SOURCE/ctest/fixtures/format1_cases.budget b");
  const std::string program = " -- cases --gtest_filter=-*Death*";
  run(0, "kbudget check b" + program);
  EXPECT_HAS(run(1, "STRAY=solve kbudget check b" + program), "fences().user() <= 4: counted 5");
  run(0, "kbudget check b --update" + program + " && kbudget check b" + program);
  EXPECT_LACKS(folder.read("b"), "test \"");
  EXPECT_HAS(run(1, "STRAY=solve kbudget check b" + program), "fences().user() <= 4: counted 5");
}

TEST_F(StoredFormats, OfVersionOneTakeNoScriptAsASuite) {
  folder.write("b", "kbudget 1\nfences() >= 0\n");
  EXPECT_HAS(run(3, "kbudget check b -- sh -c 'workload start; workload start'"), "reports from several runs");
}

TEST_F(StoredFormats, OfVersionTwoKeepAcceptingTheirHazards) {
  const std::string check = "kbudget check b --reports $SOURCE/ctest/fixtures/format2_ranks";
  const std::string out = run(0, "cp $SOURCE/ctest/fixtures/format2.budget b && " + check);
  EXPECT_HAS(out, "b: 23 budgets hold, with 1 accepted hazard");
  EXPECT_HAS(out, "accepts hazards on \"field\" by their number alone");
  EXPECT_HAS(run(0, "kbudget show $SOURCE/ctest/fixtures/format2_ranks"), "race, 24 times on ranks 0-1");
  // The program is gone, so the functions of its hazards are unknown.
  EXPECT_HAS(run(2, check + " --update --accept-hazards"), "cannot be told from other hazards");
  run(0, check + " --update");
  for (const char* kept : {"# Every later release must read this file as it is.\n", "\noverride kernels()",
                           "ranks=1] with mpi_calls with hazards", "hazard on \"field\" 12 (12 steps of 1)"}) {
    EXPECT_HAS(folder.read("b"), kept);
  }
  run(0, check);
}

TEST_F(StoredFormats, OfVersionTwoKeepTheTestsOfASuite) {
  const std::string suite = " $SOURCE/ctest/fixtures/format2_suite";
  EXPECT_HAS(run(0, "kbudget check" + suite + ".budget --reports" + suite), "14 budgets hold in 3 tests");
  EXPECT_HAS(run(0, "kbudget show" + suite), "3 tests: ");
  EXPECT_HAS(run(0, "kbudget diff" + suite + suite), "the same in 3 tests");
  run(0, "cp" + suite + ".budget b && kbudget check b --update --subset -- workload start");
  EXPECT_HAS(folder.read("b"), run(0, "sed '1s/2/3/'" + suite + ".budget"));
}
