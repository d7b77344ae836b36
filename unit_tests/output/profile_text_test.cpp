#include "output/profile_text.hpp"

#include "support/approved.hpp"

using namespace kbudget;

TEST(ProfileText, IsAsApproved) {
  detail::Profile profile(std::nullopt);
  example_job(1).for_each_local([&](std::int64_t rank, const detail::Table& table) { profile.add(rank, table); });
  expect_approved("profile.txt", describe_profile(profile, 10, 8));
}
