#pragma once

#include <cstdlib>
#include <string>

#include "util/text.hpp"

namespace kbudget::detail {

/// "" if the variable is not set.
inline std::string environment(const char* name) {
  const char* value = std::getenv(name);
  return value == nullptr ? "" : value;
}

/// Whether the variable is "1", "on", "true" or "yes", in any case.
inline bool is_switched_on(const char* name) {
  const std::string value = lower_case(environment(name));
  return value == "1" || value == "on" || value == "true" || value == "yes";
}

}  // namespace kbudget::detail
