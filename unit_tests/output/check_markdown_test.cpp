#include "output/check_markdown.hpp"

#include "support/approved.hpp"

using namespace kbudget;

TEST(CheckMarkdown, IsAsApproved) { expect_approved("check.md", detail::to_markdown({example_result()}, "cg.budget")); }

TEST(CheckMarkdown, NamesEachTestOfASuite) {
  expect_approved("suite.md", detail::to_markdown(example_suite(), "s.budget"));
}
