#include "sanitizer/instrumentation/scanf_targets.hpp"

#include <gtest/gtest.h>

#include <vector>

namespace kbudget::detail {
namespace {

using Sizes = std::vector<std::size_t>;

Sizes sizes_stored_by(const char* format) {
  Sizes sizes;
  for (ScanfTargets targets(format); targets.advance();) sizes.push_back(targets.bytes_at("abc"));
  return sizes;
}

TEST(ScanfTargets, HaveTheSizesOfTheirTypes) {
  EXPECT_EQ(sizes_stored_by("%d %hd %hhu %ld %lli %zu"), (Sizes{4, 2, 1, sizeof(long), 8, sizeof(std::size_t)}));
  EXPECT_EQ(sizes_stored_by("%f,%12lg,%Le %p"), (Sizes{4, 8, sizeof(long double), sizeof(void*)}));
  EXPECT_EQ(sizes_stored_by("%c%5c %s %[^]%d] %d"), (Sizes{1, 5, 4, 4, 4}));
}

TEST(ScanfTargets, AreNotSkippedFieldsOrPercentSigns) {
  EXPECT_EQ(sizes_stored_by("%*d 100%% %*[a-z] %lf %"), Sizes{8});
  ScanfTargets position("%n");
  ASSERT_TRUE(position.advance());
  EXPECT_FALSE(position.is_counted());
}

}  // namespace
}  // namespace kbudget::detail
