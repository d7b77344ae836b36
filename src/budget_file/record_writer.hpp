#pragma once

#include <string>

#include "budget_file/record.hpp"

namespace kbudget::detail {

/// From the word "record" to the line "end". Each line ends with a line feed.
std::string write_record(const Record& record);

}  // namespace kbudget::detail
