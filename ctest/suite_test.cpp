#include <nlohmann/json.hpp>

#include "shell.hpp"

class SuiteGate : public Shell {
 protected:
  void configure(const std::string& build, const std::string& settings = "") const {
    run(0, R"("$CMAKE" -S "$SOURCE/ctest/suite" -B )" + build + " " + settings);
  }
  static std::string check(const std::string& options = "", const std::string& more = "") {
    return "kbudget check s.budget " + options + R"( -- "$CTEST" -Q -j8 --test-dir build )" + more;
  }
};

TEST_F(SuiteGate, RecordsEveryTestAndNamesThoseThatChange) {
  configure("first");
  run(0, R"(kbudget check s.budget --update -- "$CTEST" -Q -j8 --test-dir first)");
  const std::string record = folder.read("s.budget");
  for (const char* part : {"test \"workload kernel:k print:=<source>/input 'print:a;b =<build>'\"", "runs 2",
                           "ranks=3]", "test \"cases: Mesh.Refines\"", "test \"cases: Mesh, set-up and tear-down\""}) {
    EXPECT_HAS(record, part);
  }
  configure("build");
  EXPECT_HAS(run(0, check()), " tests\n");
  EXPECT_HAS(run(0, check("--update")), "already up to date");

  const std::string out = run(1, "STRAY=refine " + check("--junit j.xml --markdown m.md --json r.json --html p.html"));
  EXPECT_HAS(out, "test \"cases: Mesh.Refines\"\n  cases.cpp:");
  EXPECT_HAS(out, ": 1 of ");
  EXPECT_LACKS(out, "Coarsens");
  EXPECT_HAS(folder.read("j.xml"), "classname=\"cases: Mesh.Refines\" name=\"the record\"><failure");
  EXPECT_HAS(folder.read("m.md"), "| **missed** | `cases: Mesh.Refines` |");
  EXPECT_HAS(folder.read("p.html"), "cases: Mesh.Refines");
  EXPECT_EQ(nlohmann::json::parse(folder.read("r.json"))["holds"], false);
  EXPECT_HAS(run(1, "STRAY=set-up " + check()), "test \"cases: Mesh, set-up and tear-down\"");

  const std::string failed = run(3, "FAILS=solve STRAY=coarsen " + check());
  EXPECT_HAS(failed, "failed with exit code");
  EXPECT_HAS(failed, "test \"cases: Mesh.Coarsens\"");
  EXPECT_HAS(run(3, "FAILS=solve " + check("--update")), "was not updated");
  EXPECT_EQ(folder.read("s.budget"), record);
}

TEST_F(SuiteGate, PassesNoTestThatIsMissingOrNew) {
  configure("build");
  run(0, check("--update"));
  const std::string record = folder.read("s.budget");
  EXPECT_HAS(run(1, check("", "-R Mesh")), "did not report");
  EXPECT_HAS(run(0, check("--subset", "-R Mesh")), "did not run");
  run(0, check("--subset --update", "-R Mesh"));
  EXPECT_EQ(folder.read("s.budget"), record);
  run(3, check("--subset", "-R without_kokkos"));

  configure("build", "-DWITHOUT_TEST=mpi_3 -DWITH_NEW_TEST=ON");
  const std::string out = run(1, check());
  EXPECT_HAS(out, "did not report");
  EXPECT_HAS(out, "this test has no record");
  EXPECT_HAS(out, ": 2 of ");
  EXPECT_HAS(run(0, check("--update")), "removed, since it did not report");
  EXPECT_LACKS(folder.read("s.budget"), "ranks=3");
}

TEST_F(SuiteGate, GatesInsideAPlainCTestRun) {
  configure("build", "-DGATE=$PWD/s.budget");
  const std::string ctest = R"( "$CTEST" -j8 --output-on-failure --test-dir build)";
  EXPECT_HAS(run(8, ctest), "no such budget file");
  run(0, "KBUDGET_UPDATE=1" + ctest);
  EXPECT_HAS(folder.read("s.budget"), "record ceilings");
  run(0, ctest);
  const std::string out = run(8, "STRAY=solve" + ctest);
  EXPECT_HAS(out, "test \"cases: Solver.Converges\"");
  EXPECT_HAS(out, "kbudget_gate (Failed)");
  EXPECT_HAS(run(8, "STRAY=solve" + ctest + " --rerun-failed"), "test \"cases: Solver.Converges\"");
  run(0, ctest + " --rerun-failed");
  EXPECT_HAS(run(8, ctest + " -R kbudget_gate"), "there are no reports");
  EXPECT_HAS(run(0, ctest + " -R without_kokkos"), "kbudget_gate (Skipped)");
  EXPECT_HAS(run(0, ctest + " -V -R Mesh"), "did not run");
  run(8, "STRAY=refine" + ctest + " -R Mesh");
  run(0, check());
  configure("build", "-DWITHOUT_TEST=twice");
  EXPECT_HAS(run(8, ctest), "did not report");
}

TEST_F(SuiteGate, GivesEachCaseItsRecordInAnyOrder) {
  for (const std::string program : {"cases", "cases_with_gtest_main"}) {
    run(0, "rm -f b; kbudget check b --update -- $TOOLS/" + program);
    EXPECT_HAS(folder.read("b"), "test \"" + program + ": Solver.Converges\"");
    run(0, "kbudget check b -- $TOOLS/" + program + " --gtest_shuffle --gtest_random_seed=7 --gtest_repeat=2");
    run(0, "kbudget check b --subset -- $TOOLS/" + program + " --gtest_filter=Solver.*");
    EXPECT_HAS(run(1, "STRAY=solve kbudget check b -- $TOOLS/" + program), ": 1 of 6 tests failed");
  }
  const std::string on_two = " -- $MPIRUN 2 cases_with_gtest_main --gtest_filter=-*Death*";
  run(0, "kbudget check b --subset --update" + on_two + " && kbudget check b -- $TOOLS/cases_with_gtest_main");
  EXPECT_HAS(run(1, "STRAY=solve kbudget check b --subset" + on_two), "on ranks 0-1");
}

TEST_F(SuiteGate, KeepsTheRecordOfASkippedCaseAndOfRunsThatASubsetLacks) {
  const std::string twice = " -- sh -c '$TOOLS/cases; workload fence:f; workload fence:f'";
  run(0, "kbudget check b --update" + twice);
  const std::string record = folder.read("b");
  EXPECT_HAS(run(0, "SKIPS=solve kbudget check b" + twice), "Solver.Converges\": it was skipped");
  run(0, "SKIPS=solve kbudget check b --update" + twice);
  EXPECT_HAS(run(1, "kbudget check b -- sh -c '$TOOLS/cases; workload fence:f'"), "runs  2 -> 1");
  EXPECT_HAS(run(0, "kbudget check b --subset --update -- workload fence:f"), "did not run");
  EXPECT_EQ(folder.read("b"), record);
}

TEST_F(SuiteGate, AppliesRulesToEachTestAndLeavesOutThoseIgnored) {
  const std::string script = " -- sh -c 'workload push:r fence:f pop; workload kernel:k; workload start kill; true'";
  const std::string rules = "kbudget 2\nfences().in(\"r\") == 1\n";
  folder.write("b", rules);
  const std::string out = run(3, "kbudget check b" + script);
  EXPECT_HAS(out, "test \"workload start kill\"\n  the counts cannot be trusted");
  EXPECT_HAS(out, "1 of 3 tests failed");
  EXPECT_HAS(run(3, "kbudget check b --update" + script), "ignore tests");
  folder.write("b", rules + "ignore tests \"kill$\"\n[test=\"workload kernel:k\"]\nkernels() == 1\n");
  EXPECT_HAS(run(0, "kbudget check b" + script), "2 budgets hold in 2 tests");
  folder.write("b", rules + "ignore tests \"kill$\"\nfences().in(\"typo\") == 0\n");
  EXPECT_HAS(run(1, "kbudget check b" + script), "\"typo\" was never entered");
}

TEST_F(SuiteGate, TakesAWholeGoogleTestProgramAsOneUnderFormatOne) {
  run(0, "cp $SOURCE/ctest/fixtures/format1_cases.budget b");
  const std::string program = " -- cases --gtest_filter=-*Death*";
  run(0, "kbudget check b" + program);
  EXPECT_HAS(run(1, "STRAY=solve kbudget check b" + program), "fences().user() <= 4: counted 5");
  run(0, "kbudget check b --update" + program + " && kbudget check b" + program);
  EXPECT_LACKS(folder.read("b"), "test \"");
  EXPECT_HAS(run(1, "STRAY=solve kbudget check b" + program), "fences().user() <= 4: counted 5");
}
