#pragma once

#include "budget_file/record.hpp"
#include "query/scanner.hpp"

namespace kbudget::detail {

/// Reads from just after the word "record" to the word "end" or the end of the file. Throws `Error` with the line and
/// column.
Record read_record(Scanner& scanner);

}  // namespace kbudget::detail
