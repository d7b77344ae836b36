#include "output/overview_json.hpp"

#include "support/approved.hpp"

using namespace kbudget;

TEST(OverviewJson, IsAsApproved) {
  detail::Overview overview(std::nullopt);
  example_job(1).for_each_local([&](std::int64_t rank, const detail::Table& table) { overview.add(rank, table); });
  expect_approved("overview.json", overviews_to_json(&overview, {}, "", 10, 8));
}
