#include "query/selection.hpp"

#include "support/expectations.hpp"
#include "support/fake.hpp"

using namespace kbudget;

TEST(Selection, NeedsANameOnOneRankOnly) {
  detail::Selection selection(fences().in("halo").query());
  const auto add = [&](std::int64_t rank, const std::string& region) {
    const Counts counts = fake::record([&] { fake::in_region(region, [] { fake::fence(); }); });
    detail::Matcher matcher(counts.table());
    selection.add(rank, matcher);
  };
  add(0, "hallo");
  add(1, "other");
  EXPECT_ERROR(selection.counts().total(), "did you mean \"hallo\"?");
  add(2, "halo");
  EXPECT_EQ(selection.counts().total(), 1);
}
