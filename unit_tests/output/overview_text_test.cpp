#include "output/overview_text.hpp"

#include "support/approved.hpp"

using namespace kbudget;

TEST(OverviewText, IsAsApproved) {
  detail::Overview overview(std::nullopt);
  example_job(1).for_each_local([&](std::int64_t rank, const detail::Table& table) { overview.add(rank, table); });
  expect_approved("overview.txt", describe_overview(overview, 10, 8));
}
