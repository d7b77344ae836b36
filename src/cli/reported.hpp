#pragma once

#include <optional>
#include <string>

#include "check/suite.hpp"
#include "reports/report_set.hpp"

// From a folder of reports to the program or the suite that a command is about.

namespace kbudget::detail {

/// Where a command left its reports.
struct FinishedRun {
  std::string folder;
  std::string job;      ///< "" for whichever is there.
  std::string failure;  ///< How the command failed, or "".

  /// One of an earlier command. Throws `Untrustworthy` if `policy` refuses.
  static FinishedRun stored_in(const std::string& folder, const std::string& job, IfSeveralJobs policy);

  /// The reports of one program. Throws `Untrustworthy`, with the failure if there was one, unless they are whole.
  [[nodiscard]] ReportSet reports() const;
};

/// At least one of `program` and `suite` is there.
struct Reported {
  std::optional<ReportSet> program{};
  std::optional<Suite> suite{};
  std::string failure{};                  ///< Of the command.
  std::string note{};                     ///< Which job this is, if there are several; or "".
  bool lacks_tests_of_its_ctest = false;  ///< Other jobs in the folder come from the same run of CTest.

  /// The run's job, or else the newest. It is a suite if it has cases or started several programs, and a program too if
  /// that is one whole one. Throws `Untrustworthy` if it is neither.
  static Reported of(const FinishedRun& run);

  /// A line that calls a CPU build one, or "".
  [[nodiscard]] std::string cpu_build_line() const;
};

void print_note(const std::string& note);

}  // namespace kbudget::detail
