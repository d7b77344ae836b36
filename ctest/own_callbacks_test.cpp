#include "shell.hpp"

class OwnCallbacks : public Shell {
 protected:
  OwnCallbacks() {
    folder.write("b", "kbudget 2\nallocations().named(\"x\") == 2\nregions() == 1\ncopies() == 1\nkernels() == 1\n");
  }

  const std::string work = " hold:x push:r copy:x kernel:k pop";
};

TEST_F(OwnCallbacks, AreKeptWhetherTheyAreSetBeforeOrAfterKokkosStarts) {
  for (const std::string program : {"workload ", "workload_on_gpu "}) {
    for (const char* const when : {"own-callbacks", "early-callbacks"}) {
      const std::string out = run(0, "kbudget check b -- " + program + when + work);
      EXPECT_HAS(out, "own allocation x\nown region r\n");
      EXPECT_HAS(out, "own finalize\n");
    }
  }
}

TEST_F(OwnCallbacks, APauseStopsThoseOfTheProgramAlone) {
  for (const std::string program : {"workload", "workload_on_gpu"}) {
    const std::string out =
        run(0, "kbudget check b -- " + program + " own-callbacks pause" + work + " resume hold:later");
    EXPECT_LACKS(out, "own allocation x");
    EXPECT_HAS(out, "own allocation later");
  }
}

TEST_F(OwnCallbacks, GoWithBothTheToolAndACounter) {
  for (const char* const start :
       {"counted_workload own-callbacks count", "workload_on_gpu start count own-callbacks"}) {
    const std::string out = run(0, "kbudget check b -- " + (start + work) + " check:b");
    EXPECT_HAS(out, "own region r");
    EXPECT_HAS(out, "library: all budgets hold");
  }
}
