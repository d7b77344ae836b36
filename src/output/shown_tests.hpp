#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "findings/finding.hpp"
#include "output/overview.hpp"

namespace kbudget::detail {

/// One test of a suite, as `kbudget show` has it.
struct ShownTest {
  std::string name;
  std::int64_t ranks = 1;
  std::int64_t times = 1;              ///< How many runs of it were added up.
  std::optional<Overview> overview{};  ///< Missing if it was skipped or has a fault.
  std::string fault{};                 ///< Why it cannot be trusted, or "".
  std::int64_t findings = 0;
  Severity gravest = Severity::cost;  ///< Of those findings.
  std::string blind_spots{};

  /// Sets `overview` and the three members that follow from it.
  void take(Overview of_run);
  [[nodiscard]] bool has_hazards() const { return gravest == Severity::error; }
};

/// "12 tests: 2 with hazards, 3 with advice, 1 skipped".
std::string headline(const std::vector<ShownTest>& tests);

/// The first `top` findings of each test that has some, gravest first, and a table of all tests.
std::string describe_tests(const std::vector<ShownTest>& tests, std::size_t top);

}  // namespace kbudget::detail
