#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <vector>

#include "core/number_set.hpp"
#include "core/ranks.hpp"
#include "report/scanner.hpp"

// The headers of a budget file's sections, and the runs that they apply to.

namespace kbudget::detail {

using Tags = std::map<std::string, std::string>;

/// With keys in lower case. Throws `Error` for a key that a section could not name.
Tags checked_tags(const Tags& tags);

struct Configuration {
  std::string backend;
  std::string kokkos_version;
  std::int64_t ranks = 1;
  Tags tags;

  /// That of rank 0. Collective; throws `Error` if its counts cannot be trusted.
  static Configuration of(const Ranks& ranks, const Tags& tags);

  /// "backend=Serial kokkos=4.5 ranks=4 gpu_aware=no".
  [[nodiscard]] std::string conditions() const;
};

struct Condition {
  std::string key;
  std::string sign;
  std::vector<std::string> values;  ///< Several only after "=" and "!=".

  /// Throws `Error` with the line and column.
  static Condition parse(Scanner& scanner);

  [[nodiscard]] bool is_about_tag() const;
  /// The ranks of this run for which the condition holds.
  [[nodiscard]] NumberSet ranks_in(const Configuration& configuration) const;
  [[nodiscard]] std::string text() const;
};

}  // namespace kbudget::detail
