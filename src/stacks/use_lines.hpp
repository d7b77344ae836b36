#pragma once

#include <string>
#include <tuple>

#include "util/fields.hpp"

namespace kbudget::detail {

/// Where one use of a hazard is. Each line is printable, and empty if it is unknown.
struct UseLines {
  std::string access{};
  std::string launch{};  ///< Of its kernel. Empty too if that is the line of the access.

  static constexpr auto fields() {
    return std::tuple(Field{"access", &UseLines::access}, Field{"launch", &UseLines::launch});
  }
  static UseLines of(const std::string& access, const std::string& launch) {
    return {access, launch == access ? "" : launch};
  }
  bool operator==(const UseLines& other) const { return tie_fields(*this) == tie_fields(other); }
};

}  // namespace kbudget::detail
