#pragma once

#include <string>

#include "check/counts_source.hpp"
#include "kbudget/report.hpp"

namespace kbudget::detail {

/// The report of ranks that are all local.
std::string report_on(const CountsSource& ranks, const ReportOptions& options);

}  // namespace kbudget::detail
