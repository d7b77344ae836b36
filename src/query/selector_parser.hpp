#pragma once

#include <string>

#include "query/query.hpp"
#include "query/scanner.hpp"

namespace kbudget::detail {

/// Reads the selector at the scanner's position. Both throw `Error` with the line and column.
Query parse_query(Scanner& scanner);
/// Reads a text that holds one selector and nothing else. `name` says where it came from.
Query parse_query(const std::string& text, const std::string& name);

}  // namespace kbudget::detail
