#include "cli/child.hpp"

#include "cli/exit_code.hpp"
#include "support/expectations.hpp"

using namespace kbudget;

TEST(Child, GetsItsVariablesAndMustSucceed) {
  detail::run_child({"sh", "-c", "test \"$KBUDGET_TEST_WORD\" = 'a b'"}, {{"KBUDGET_TEST_WORD", "a b"}});
  EXPECT_ERROR(detail::run_child({"sh", "-c", "exit 4"}, {}), "exit code 4");
  EXPECT_ERROR(detail::run_child({"sh", "-c", "kill -9 $$"}, {}), "signal 9");
  EXPECT_THROW(detail::run_child({"no-such-program"}, {}), detail::Untrustworthy);
}
