#include "output/check_json.hpp"

#include "support/approved.hpp"

using namespace kbudget;

TEST(CheckJson, IsAsApproved) {
  expect_approved("check.json", detail::to_json({example_result()}, "cg.budget"));
  expect_approved("suite.json", detail::to_json(example_suite(), "s.budget"));
  expect_approved("diff.json", detail::to_json({detail::compare_counts(example_job(0), example_job(2), {})}));
}
