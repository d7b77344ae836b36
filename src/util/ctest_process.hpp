#pragma once

#include <filesystem>
#include <optional>
#include <string>

namespace kbudget::detail {

/// The nearest CTest among the processes above this one. Both are folders in /proc.
struct CTestProcess {
  std::filesystem::path ctest;
  std::filesystem::path test;  ///< The process that CTest started, which may be this one.

  static std::optional<CTestProcess> find();

  /// The same whenever CTest repeats this test: it stands for the test's command, folder and environment.
  [[nodiscard]] std::string test_fingerprint() const;
  /// "CTEST/TEST", of which each part tells that process from all others on this machine.
  [[nodiscard]] std::string attempt() const;
};

}  // namespace kbudget::detail
