#include "output/check_text.hpp"

#include "support/approved.hpp"

using namespace kbudget;

TEST(CheckText, IsAsApproved) {
  const detail::CheckResult result = example_result();
  expect_approved("check.txt", describe(result) + headline(result) + "\n");
}

TEST(CheckText, NamesEachTestOfASuite) {
  const detail::CheckResults results = example_suite();
  expect_approved("suite.txt", describe(results) + headline(results) + "\n");
}
