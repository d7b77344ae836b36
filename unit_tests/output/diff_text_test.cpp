#include "output/diff_text.hpp"

#include "support/approved.hpp"

using namespace kbudget;

TEST(DiffText, IsAsApproved) {
  expect_approved("diff.txt",
                  describe(detail::CountsDiffs{detail::compare_counts(example_job(0), example_job(2), {})}));
}
