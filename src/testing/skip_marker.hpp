#pragma once

#include <gtest/gtest.h>

namespace kbudget::detail {

/// Makes GoogleTest's printer show `[  SKIPPED ]` only in the last summary of a run in which nothing failed, and
/// `[  Skipped ]` anywhere else. CTest takes the first spelling for a skip whatever the exit code, and GoogleTest also
/// skips the tests whose suite or environment failed to set up. A run that an `Environment` skips gets the marker too.
void keep_skips_from_hiding_failures(::testing::TestEventListeners& listeners);

}  // namespace kbudget::detail
