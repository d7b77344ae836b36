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

/// All runs that have one name and one number of ranks.
struct SuiteTest {
  std::string name;
  std::int64_t ranks = 1;
  Extent extent = Extent::program;
  /// Reads each run. Throws `Error` if one is not whole.
  std::function<std::vector<HeldCounts>()> runs;
};

/// What the programs of one command reported.
struct Suite {
  std::vector<SuiteTest> tests;  ///< By name.
  std::int64_t launches = 0;     ///< Of programs, on any number of ranks.
  bool used_device = false;      ///< Whether any test used the simulated GPU.
  bool has_cases = false;
};

}  // namespace kbudget::detail
