#pragma once

#include <cstdint>

#include "check/record_row.hpp"

namespace kbudget::detail {

enum class Difference : std::uint8_t { none, less, more };

/// Compares counts of two runs that may have taken different numbers of steps.
struct StepCounts {
  std::int64_t before = 0;  ///< Both are 0 unless the record is by step.
  std::int64_t after = 0;
  bool has_last_step_outside = false;

  /// With other numbers of steps, what happens outside them must be the same or as frequent, and each count must be as
  /// frequent, to within one period. `more` wins over `less`.
  [[nodiscard]] Difference compare(const Amount& recorded, const Amount& now) const;
  /// For a count of which it is unknown in which steps it lies. With other numbers of steps it may be up to twice as
  /// frequent, since the recorded run may have ended just before the next.
  [[nodiscard]] Difference compare_totals(std::int64_t recorded, std::int64_t now) const;
  /// Whether `compare` has leeway for this amount, in which a few new events could hide.
  [[nodiscard]] bool is_inexact(const Amount& recorded) const;

  /// A looser test, for a count that several lines make. Their periods meet in other steps when the run is longer, and
  /// one may be set-up while another lies between the steps.
  [[nodiscard]] bool fits_as_a_sum(const Amount& recorded, const Amount& now) const;

  /// The total that `recorded` leads one to expect now.
  [[nodiscard]] std::int64_t expected_total(const Amount& recorded) const;
  /// The same for the part of it that came from one place, or `now` if that is near enough.
  [[nodiscard]] std::int64_t expected_part(std::int64_t part, const Amount& recorded, std::int64_t now) const;
};

}  // namespace kbudget::detail
