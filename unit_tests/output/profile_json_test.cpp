#include "output/profile_json.hpp"

#include "support/approved.hpp"

using namespace kbudget;

TEST(ProfileJson, IsAsApproved) {
  detail::Profile profile(std::nullopt);
  example_job(1).for_each_local([&](std::int64_t rank, const detail::Table& table) { profile.add(rank, table); });
  expect_approved("profile.json", profiles_to_json(&profile, {}, "", 10, 8));
}
