#pragma once

#include <map>
#include <string>
#include <vector>

#include "budget_file/record.hpp"

namespace kbudget::detail {

/// Configurations, by the name of their test.
using ConfigurationsByTest = std::map<std::string, std::vector<Configuration>>;

/// What is asked of a build that has no record yet.
enum class NewBuild : std::uint8_t { has_any_tests, has_the_shared_tests };

/// The recorded runs that should have been among those that `reported`. A test that only other builds have is not one.
ConfigurationsByTest find_missing_tests(const Record& record, const ConfigurationsByTest& reported, const Tags& tags,
                                        NewBuild new_build);

}  // namespace kbudget::detail
