#pragma once

#include <string>

#include "check/suite.hpp"

namespace kbudget::detail {

/// Sorts the reports of one job in a folder into tests, and reads only their headers. An empty `job` stands for
/// whichever is there. Throws `Untrustworthy` if there are none, or those of several jobs.
Suite find_suite(const std::string& folder, const std::string& job);

}  // namespace kbudget::detail
