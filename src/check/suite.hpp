#pragma once

#include <cstdint>
#include <functional>
#include <string>
#include <vector>

#include "check/counts_source.hpp"
#include "util/traits_table.hpp"

namespace kbudget::detail {

/// What a report covers.
enum class Extent : std::uint8_t {
  program,
  program_with_cases,  ///< Its cases, and what lies around them, have reports of their own too.
  test_case,
  skipped_case,
  around_cases,  ///< The set-up and tear-down of a GoogleTest suite, or what is outside all of those.
};

inline constexpr auto extent_names = traits_table<Named<Extent>>({{Extent::program, "program"},
                                                                  {Extent::program_with_cases, "program_with_cases"},
                                                                  {Extent::test_case, "test_case"},
                                                                  {Extent::skipped_case, "skipped_case"},
                                                                  {Extent::around_cases, "around_cases"}});

/// One run of a test. The two texts are as in `ReportHeader`.
struct CountedRun {
  HeldCounts counts;
  std::string ctest_test{};
  std::string ctest_attempt{};
};

struct SummedRuns {
  HeldCounts counts;
  std::int64_t times = 1;  ///< How many runs were added up.
};

SummedRuns sum_of_runs(const std::vector<CountedRun>& runs);
/// A sum for each time that `ctest --repeat` ran the tests. One that it ran less often stands with its last attempt in
/// the later ones. Without that option there is one.
std::vector<SummedRuns> rounds_of(const std::vector<CountedRun>& runs);

/// All runs that have one name and one number of ranks.
struct SuiteTest {
  std::string name;
  std::int64_t ranks = 1;
  Extent extent = Extent::program;
  /// Reads each run. Throws `Error` if one is not whole.
  std::function<std::vector<CountedRun>()> runs;

  /// How often a case runs depends on how it was started, but a program that runs again is more work.
  [[nodiscard]] bool may_repeat() const { return extent == Extent::test_case || extent == Extent::around_cases; }
};

/// What the programs of one command reported.
struct Suite {
  std::vector<SuiteTest> tests;  ///< By name.
  std::int64_t launches = 0;     ///< Of programs, on any number of ranks.
  bool used_device = false;      ///< Whether any test used the simulated GPU.
  bool has_cases = false;

  /// Null if there is none.
  [[nodiscard]] const SuiteTest* find(const std::string& name, std::int64_t ranks) const;
};

}  // namespace kbudget::detail
