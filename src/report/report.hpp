#pragma once

#include <string>

#include "core/ranks.hpp"
#include "kbudget/report.hpp"

namespace kbudget::detail {

/// The report of ranks that are all local.
std::string report_on(const Ranks& ranks, const ReportOptions& options);

}  // namespace kbudget::detail
