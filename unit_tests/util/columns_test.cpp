#include "util/columns.hpp"

#include "support/expectations.hpp"

using namespace kbudget;

TEST(Columns, AlignDropEmptyOnesAndShortenTheWidest) {
  detail::Columns columns("rll");
  columns.add({"1", "", "a label that is far too long"});
  columns.add({"20", "", "b"});
  EXPECT_EQ(columns.text(1, 20), "  1  a labe...o long\n 20  b\n");
}
