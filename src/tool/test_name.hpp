#pragma once

#include <filesystem>
#include <string>
#include <vector>

namespace kbudget::detail {

/// How a suite knows a process: by its program's name and its arguments, wherever it was built.
struct TestName {
  std::string of_program;
  std::string before_cases;    ///< Without GoogleTest's flags, so that it is the same however a case was chosen.
  bool runs_no_tests = false;  ///< It only lists them, or is the child of a death test.

  /// In `words`, a path into the CMake build or source folder of `program` is taken from there on. Of any other
  /// absolute path only the last part counts.
  static TestName of(const std::vector<std::string>& words, const std::filesystem::path& program);
  static TestName of_this_process();
};

}  // namespace kbudget::detail
