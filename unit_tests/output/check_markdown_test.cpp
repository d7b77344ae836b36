#include "output/check_markdown.hpp"

#include "support/approved.hpp"
#include "support/expectations.hpp"

using namespace kbudget;

TEST(CheckMarkdown, IsAsApproved) { expect_approved("check.md", detail::to_markdown({example_result()}, "cg.budget")); }

TEST(CheckMarkdown, NamesEachTestOfASuite) {
  expect_approved("suite.md", detail::to_markdown(example_suite(), "s.budget"));
}

TEST(CheckMarkdown, StaysUnderOneMebibyteAndCountsTheRest) {
  const detail::CheckResult one = example_result();
  detail::CheckResults results(2'000, one);
  for (std::size_t i = 0; i < results.size(); ++i) results[i].test = std::to_string(i) + std::string(100, 'x');
  results[0].test = std::string(400'000, '`');
  const std::string text = detail::to_markdown(results, "b");
  EXPECT_LT(text.size(), 1U << 20U);
  int listed = 0;
  for (std::size_t at = 0; (at = text.find("| **missed** |", at)) != std::string::npos; ++at) ++listed;
  EXPECT_GT(listed, 1000);
  EXPECT_HAS(text, "... and " + std::to_string((5 * 2'000) - listed) + " more missed budgets");
  EXPECT_HAS(text, " more lines, for which there is no room");
}
