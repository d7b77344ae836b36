#pragma once

#include <cstdint>

#include "kbudget/error.hpp"

namespace kbudget::detail {

enum class ExitCode : std::uint8_t { holds, missed, bad_input, untrustworthy };

/// The program failed, or nothing trustworthy was measured. Any other `Error` is bad usage or a bad file.
class Untrustworthy : public Error {
 public:
  using Error::Error;
};

}  // namespace kbudget::detail
