#include "sum.hpp"

#include <kbudget/gtest.hpp>

TEST(Sum, CopiesToTheDeviceOnce) {
  KBUDGET_EXPECT(kbudget::measure([] { EXPECT_EQ(sum_below(10), 45); }), kbudget::copies().cross_space() == 1);
}
