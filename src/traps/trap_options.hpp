#pragma once

#include "counting/recording.hpp"
#include "query/query.hpp"

namespace kbudget::detail {

/// Options for a recorder that prints the stack and raises `SIGTRAP` at the first event that `query` selects.
/// Throws `Error` for a query that is not about single events.
RecorderOptions trap_options(const Query& query);

}  // namespace kbudget::detail
