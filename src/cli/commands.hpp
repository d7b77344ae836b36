#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "cli/counted_run.hpp"
#include "cli/exit_code.hpp"

namespace kbudget::detail {

struct CheckOptions {
  std::string budget;
  bool update = false;
  std::vector<std::string> tags;
  std::string reports;
  std::string job;
  std::string junit_file;
  std::string markdown_file;
  RunOptions run;
};

struct ShowOptions {
  std::string reports;
  std::string job;
  std::string select;
  std::optional<std::size_t> top;
  std::optional<std::size_t> depth;
  std::optional<std::int64_t> rank;
  bool json = false;
};

struct DiffOptions {
  std::string before;
  std::string after;
  std::string select;
};

ExitCode check_command(const CheckOptions& options);
/// Shows the reports of a run as `shown` says.
ExitCode run_command(const RunOptions& options, const ShowOptions& shown);
ExitCode show_command(const ShowOptions& options);
ExitCode diff_command(const DiffOptions& options);

}  // namespace kbudget::detail
