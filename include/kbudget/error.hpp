#pragma once

#include <stdexcept>

namespace kbudget {

/// Thrown on misuse, and when a number is asked for that cannot be trusted. A missed budget never throws.
class Error : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

}  // namespace kbudget
