#pragma once

#include <cstdint>

#include "check/untrustworthy.hpp"

namespace kbudget::detail {

enum class ExitCode : std::uint8_t { holds, missed, bad_input, untrustworthy };

}  // namespace kbudget::detail
