#pragma once

#include <string>

namespace kbudget::detail {

/// The message of this thread's last collective check, if it failed and a lower rank got the same message; or "".
/// It lets a test framework print that message once.
std::string& miss_shared_with_lower_rank();

}  // namespace kbudget::detail
