#pragma once

#include <iostream>
#include <optional>
#include <string>

#include "query/selector_parser.hpp"
#include "run_files/report_set.hpp"

// The first two stages of `show` and `diff`.

namespace kbudget::detail {

/// The argument of `--select`, which is empty if there was none.
inline std::optional<Query> parse_selection(const std::string& text) {
  return text.empty() ? std::nullopt : std::optional(parse_query(text, "--select"));
}

inline void print_note(const ReportSet& reports) {
  if (!reports.note().empty()) std::cerr << "kbudget: note: " << reports.note() << '\n';
}

/// The reports of this job, or else of the newest, which their note then says.
inline ReportSet load_reports_to_show(const std::string& path, const std::string& job) {
  ReportSet reports(path, job, IfSeveralJobs::take_newest);
  reports.refuse_faults();
  return reports;
}

}  // namespace kbudget::detail
