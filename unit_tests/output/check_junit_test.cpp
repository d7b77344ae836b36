#include "output/check_junit.hpp"

#include "support/approved.hpp"

using namespace kbudget;

TEST(CheckJunit, IsAsApproved) { expect_approved("check.xml", detail::to_junit({example_result()}, "cg.budget")); }

TEST(CheckJunit, NamesEachTestOfASuite) { expect_approved("suite.xml", detail::to_junit(example_suite(), "s.budget")); }
