#pragma once

#include <cstdint>
#include <iosfwd>
#include <optional>
#include <string>
#include <string_view>

#include "check/suite.hpp"
#include "kbudget/error.hpp"
#include "model/table.hpp"

// The JSON file that the loadable tool writes for each process.

namespace kbudget::detail {

constexpr int report_format_version = 1;

/// Says which process a report is from.
struct ReportHeader {
  std::string job;
  std::int64_t rank = 0;
  std::optional<std::int64_t> ranks = 1;  ///< Missing if neither the launcher nor MPI told it.
  std::int64_t started_unix_ns = 0;
  bool complete = false;  ///< False from when Kokkos starts until it is finalized.
  std::string test{};     ///< The name that it has in a suite.
  std::string launch{};   ///< What the launcher calls the ranks that it started together, or "".
  Extent extent = Extent::program;
  bool has_faults = false;
  bool used_device = false;  ///< The simulated GPU.
  std::string ctest_test{};  ///< This and the next are as `CTestProcess` gives them, on rank 0 under CTest; else "".
  std::string ctest_attempt{};
};

/// The stacks in `table` must be of this process.
std::string write_report(const ReportHeader& header, const Table& table);

/// Reads no further than it must. Both throw `Error`, and `NewerFormat` if the report is of a later version.
ReportHeader read_report_header(std::istream& in);
Table read_report(const std::string& text_of_file);

/// The part of a report from after its header to before its addresses. All of it if it is not as `write_report` left
/// it, or has a hazard, whose lines are part of a verdict.
std::string_view text_of_counts(std::string_view text_of_file);

class NewerFormat : public Error {
 public:
  using Error::Error;
};

}  // namespace kbudget::detail
