#pragma once

#include <array>
#include <optional>
#include <string>

#include "sanitizer/shadow/shadow.hpp"

namespace kbudget::detail {

struct PlacedAccess {
  PlaceId place = Places::unknown;
  Access access = Access::read;
};

/// Where a use goes wrong.
struct Conflict {
  PlacedAccess own;
  PlacedAccess earlier{};
  Address named_after = 0;  ///< If set, the memory whose label the hazard gets.
  HazardForm form = HazardForm::usual;
  HazardExample example{};
};

struct Hazard {
  HazardKind kind = HazardKind::none;
  std::string label;  ///< Empty, like the next, for host memory that is no View.
  std::string space;
  PlacedAccess own;
  PlacedAccess earlier{};
  HazardForm form = HazardForm::usual;
  HazardExample example{};
};

struct HazardCheck {
  HazardKind kind;
  /// The first fault of the use in one part of memory.
  std::optional<Conflict> (*find)(const Shadow& shadow, const Use& use, const MemoryPart& part);
  /// Whether `find` must see such an access by host code. Narrows `around` to where the answer holds.
  bool (*concerns_host)(const Shadow& shadow, Address address, Access access, ByteRange& around);
};

extern const HazardCheck after_free_check, out_of_bounds_check, wrong_side_check, race_check, stale_check,
    uninitialized_check;

/// The gravest first.
inline constexpr std::array hazard_checks{&after_free_check, &out_of_bounds_check, &wrong_side_check,
                                          &race_check,       &stale_check,         &uninitialized_check};

}  // namespace kbudget::detail
