#pragma once

#include <string>

#include "model/table.hpp"

namespace kbudget::detail {

/// Tells whether a report still has all that decides a verdict. It is of the values, so that the JSON may be laid out
/// anew. Reports store it, so it must not change.
std::string checksum_of(const Table& table);

}  // namespace kbudget::detail
