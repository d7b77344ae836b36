#pragma once

#include <cstdint>
#include <iosfwd>
#include <string>

#include "core/table.hpp"
#include "kbudget/error.hpp"

// The JSON file that the loadable tool writes for each process.

namespace kbudget::detail {

constexpr int report_format_version = 1;

/// Says which process a report is from.
struct ReportHeader {
  std::string job;
  std::int64_t rank = 0;
  std::int64_t ranks = 1;
  std::int64_t started_unix_ns = 0;
  bool complete = false;  ///< False from when Kokkos starts until it is finalized.
};

/// The stacks in `table` must be of this process.
std::string write_report(const ReportHeader& header, const Table& table);

/// Reads no further than it must. Both throw `Error`, and `NewerFormat` if the report is of a later version.
ReportHeader read_report_header(std::istream& in);
Table read_report(const std::string& text_of_file);

class NewerFormat : public Error {
 public:
  using Error::Error;
};

}  // namespace kbudget::detail
