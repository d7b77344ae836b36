#pragma once

#include <string>
#include <tuple>

#include "util/fields.hpp"

namespace kbudget::detail {

/// What was particular to the first of the hazards that have the same stacks. A part is empty if it is unknown.
struct HazardExample {
  std::string element{};  ///< It follows the View's label: "(3, 4)" or " at byte 96".
  std::string actor{};    ///< "iteration 16", or "thread 3 of team 0".
  std::string other{};    ///< The actor that it races with; or what is amiss, such as "its extent is 100".

  static constexpr auto fields() {
    return std::tuple(Field{"element", &HazardExample::element}, Field{"actor", &HazardExample::actor},
                      Field{"other", &HazardExample::other});
  }
  bool operator==(const HazardExample& that) const { return tie_fields(*this) == tie_fields(that); }
};

}  // namespace kbudget::detail
