#pragma once

#include "kbudget/error.hpp"

namespace kbudget::detail {

/// The program failed, or nothing trustworthy was measured. Any other `Error` is bad usage or a bad file.
class Untrustworthy : public Error {
 public:
  using Error::Error;
};

}  // namespace kbudget::detail
