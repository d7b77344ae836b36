#pragma once

#include <cstdint>
#include <set>
#include <string>
#include <vector>

#include "core/table.hpp"

namespace kbudget::detail {

/// Where in the user's code some events came from.
struct SourceLine {
  std::string place;  ///< "cg.cpp:57", or else a function or a module.
  std::string via;    ///< The library function called there, unless it is Kokkos'.
  std::int64_t hits = 0;

  [[nodiscard]] std::string text() const { return via.empty() ? place : place + " via " + via; }
};

/// The distinct lines of these sites, printable, most hits first. Adds to `hints` how to get what is missing.
std::vector<SourceLine> blame(const std::vector<Site>& sites, std::set<std::string>& hints);

/// The whole stack below kbudget's own frames, one function a line.
std::string describe_stack(const CallStack& stack);

}  // namespace kbudget::detail
