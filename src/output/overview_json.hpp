#pragma once

#include <cstddef>
#include <string>
#include <vector>

#include "output/shown_tests.hpp"

namespace kbudget::detail {

/// All that `describe_overview` says, as JSON with whole labels: of the whole program unless that is null, and of each
/// test.
std::string overviews_to_json(const Overview* program, const std::vector<ShownTest>& tests, const std::string& failure,
                              std::size_t top, std::size_t depth);

}  // namespace kbudget::detail
