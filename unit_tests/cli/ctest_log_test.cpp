#include "cli/ctest_log.hpp"

#include <gtest/gtest.h>

#include <sstream>

namespace {

std::string log_entry(int number, const std::string& name, const std::string& result, const std::string& output = "") {
  return std::to_string(number) + "/9 Testing: " + name + "\nOutput:\n---\n" + output + "<end of output>\n---\n" +
         result + "\n\"" + name + "\" end time: now\n---\n\n";
}

}  // namespace

TEST(CTestLog, GivesTheTestsWhoseLastAttemptFailedOrCouldNotStart) {
  std::istringstream log(
      log_entry(1, "prints much", "Test Passed.", "Test Failed.\nUnable to find it\n7/9 Testing: x\nno line end") +
      log_entry(2, "fails", "Test Failed.") + log_entry(3, "flaky", "Test Failed.") +
      log_entry(3, "flaky", "Test Passed.") + "Unable to find executable: x\n" +
      log_entry(4, "unbuilt", "Test Passed.") +
      log_entry(5, "skips", "Test Pass Reason:\nSkip regular expression found") +
      log_entry(6, "says no", "Test Fail Reason:\nRequired regular expression not found") +
      log_entry(7, "kbudget_gate", "Test Failed."));
  EXPECT_EQ(kbudget::detail::failed_tests_in(log), (std::vector<std::string>{"fails", "unbuilt", "says no"}));
}
