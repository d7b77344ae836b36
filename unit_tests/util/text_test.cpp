#include "util/text.hpp"

#include "support/expectations.hpp"

using namespace kbudget;

TEST(Text, KeepsAnyBytesOnOneLine) {
  EXPECT_EQ(detail::quote("a\"\n\xFF\xC3\xA9"), "\"a\\\"\\n\\377\xC3\xA9\"");
  EXPECT_EQ(detail::with_references("<a>", "<"), "&#60;a>");
}

TEST(Text, ScalesSizesAndTimes) {
  EXPECT_EQ(detail::format_bytes(1536), "1.5 KiB");
  EXPECT_EQ(detail::format_duration(-120'400), "-120 us");
}

TEST(Text, SuggestsOnlyWhatIsNear) {
  EXPECT_EQ(detail::near_miss("fecnes", {"fills", "fences"}), "fences");
  EXPECT_EQ(detail::near_miss("kernels", {"fills", "fences"}), "");
}
