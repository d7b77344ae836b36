#pragma once

#include <string>
#include <vector>

#include "check/suite.hpp"
#include "reports/job_reports.hpp"

namespace kbudget::detail {

/// Sorts the reports of one job in a folder into tests, and reads only their headers. An empty `job` stands for
/// whichever is there. Throws `Untrustworthy` if there are none, or those of several jobs.
Suite find_suite(const Jobs& jobs, const std::string& folder, const std::string& job);

/// Whether a job's launches are one program that someone started again under the same job name, and so no suite.
bool are_reruns(const std::vector<FoundReport>& of_job);
/// Whether other jobs are other tests of the run of CTest that this one is from.
bool shares_its_ctest(const Jobs& jobs, const std::string& job);

}  // namespace kbudget::detail
