#pragma once

#include <cstddef>
#include <string>

#include "output/profile.hpp"

namespace kbudget::detail {

/// The region tree alone. Lines are at most 100 columns wide, here and below.
std::string describe_tree(const Profile& profile, std::size_t top, std::size_t depth);
/// The summary, the heaviest events and the region tree.
std::string describe_profile(const Profile& profile, std::size_t top, std::size_t depth);

}  // namespace kbudget::detail
