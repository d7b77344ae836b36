#include "shell.hpp"

class Hazards : public Shell {
 protected:
  const std::string check = "kbudget check $SOURCE/examples/hazards.budget -- ";
};

TEST_F(Hazards, KeepBothUsesAndTheirWasteThroughAReport) {
  const std::string text = run(1, check + "hazard_example");
  EXPECT_HAS(text, "hazards() == 0: counted 3");
  EXPECT_HAS(text, "stale side of \"temperature\": host code reads it at hazard_example.cpp:15");
  EXPECT_HAS(text, "after kernel \"heat\" from hazard_example.cpp:13");
  EXPECT_HAS(text, "copies().wasted() == 0: counted 3");
  EXPECT_HAS(text, "wasted: freed before it is read");
}

TEST_F(Hazards, AreRefusedWhereMemoryIsNotTracked) {
  EXPECT_HAS(run(3, check + "smoother"), "hazards() needs the simulated GPU;");
  EXPECT_HAS(run(3, "KBUDGET_OBSERVE=none " + check + "hazard_example"), "memory tracking, which is off");
  EXPECT_HAS(run(2, "KBUDGET_OBSERVE=some hazard_example"), "must be one of: all, sample, none");
}
