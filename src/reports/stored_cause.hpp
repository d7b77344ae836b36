#pragma once

#include <string>

#include "model/event.hpp"

namespace kbudget::detail {

/// The copy, fill, fence, kernel or allocation that `describe` puts in these words, as a report stores a row's cause.
/// Throws `Error` for any other text.
Action read_stored_cause(const std::string& words);

}  // namespace kbudget::detail
