#pragma once

#include <string>
#include <vector>

#include "reports/job_reports.hpp"

namespace kbudget::detail {

/// The hazards of those processes that never finalized Kokkos, since one of them may be why. "" if they had none.
std::string describe_unfinished_hazards(const std::vector<FoundReport>& reports);

}  // namespace kbudget::detail
