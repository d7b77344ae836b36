#pragma once

#include <cstdint>
#include <optional>
#include <string>

#include "query/matcher.hpp"

namespace kbudget::detail {

/// How far a count may be from the truth, because of what could not be seen.
struct Uncertainty {
  std::int64_t less = 0;
  std::int64_t more = 0;
  std::string reason{};
};

/// Events may have been in other regions than they seem to, where pushes and pops did not match. Kokkos gives no size
/// for some mirror transfers. Missing if neither affects this query.
std::optional<Uncertainty> find_uncertainty(const Query& query, Matcher& matcher);

}  // namespace kbudget::detail
