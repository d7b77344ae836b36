#pragma once

#include <string>
#include <vector>

#include "compare/counts_diff.hpp"

namespace kbudget::detail {

bool is_suite(const CountsDiffs& diffs);

/// One line for each, with no end; likewise the headlines.
std::vector<std::string> describe_notes(const CountsDiff& diff);
/// "2 changes".
std::string headline(const CountsDiff& diff);
/// For a suite, "the counts differ in 2 of 31 tests".
std::string headline(const CountsDiffs& diffs);
/// Each test that differs, under its name. Each line is ended.
std::string describe(const CountsDiffs& diffs);

}  // namespace kbudget::detail
