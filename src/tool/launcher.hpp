#pragma once

#include <set>
#include <string>

#include "reports/process_report.hpp"

namespace kbudget::detail {

/// The job, rank and number of ranks: from `KBUDGET_JOB`, `KBUDGET_RANK` and `KBUDGET_RANKS` where they are set, and
/// otherwise from the launcher. A bad value in those adds to `faults`.
ReportHeader identify_process(std::set<std::string>& faults);

}  // namespace kbudget::detail
