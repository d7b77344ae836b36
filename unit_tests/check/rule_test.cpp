#include "check/rule.hpp"

#include <cmath>
#include <cstdint>
#include "support/expectations.hpp"
#include "support/fake.hpp"

using namespace kbudget;

TEST(Rule, KeepsTheMeaningOfAnyLimit) {
  const Counts one = fake::record([] { fake::copy(); });
  EXPECT_FALSE(check(one, copies() >= 1.9));
  EXPECT_FALSE(check(one, copies() <= 0.9));
  EXPECT_FALSE(check(one, copies() <= -0.5));
  EXPECT_HOLDS(one, copies() <= SIZE_MAX, copies() <= 1e19, copies() <= 1.9, copies() == 1.0, copies() >= -1e30,
               copies() <= HUGE_VAL);
  EXPECT_ERROR(copies() >= 1e19, "can never hold");
  EXPECT_ERROR(copies() == 1.9, "copies() == 1.9 can never hold");
  EXPECT_ERROR(copies() == SIZE_MAX, "can never hold");
  EXPECT_ERROR(copies() <= std::nan(""), "can never hold");
}
