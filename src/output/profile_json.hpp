#pragma once

#include <cstddef>
#include <string>

#include "output/profile.hpp"

namespace kbudget::detail {

/// All that `describe_profile` says, as JSON with whole labels.
std::string profile_to_json(const Profile& profile, std::size_t top, std::size_t depth);

}  // namespace kbudget::detail
