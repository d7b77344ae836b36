#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "check/counts_source.hpp"
#include "query/scanner.hpp"
#include "util/number_set.hpp"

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
  static Configuration of(const CountsSource& ranks, const Tags& tags);

  /// "4.5" for "4.5.1".
  [[nodiscard]] std::string release() const;
  /// As a header names it: one that kbudget does not know is "Other".
  [[nodiscard]] std::string known_backend() const;
  /// "" for any host backend, since a program does the same on all of them.
  [[nodiscard]] std::string device() const;
  /// "backend=Serial kokkos=4.5 ranks=4 gpu_aware=no".
  [[nodiscard]] std::string conditions() const;
  /// Whether a record takes the two for one, as it does patch versions of one release.
  [[nodiscard]] bool is_same_as(const Configuration& other) const { return conditions() == other.conditions(); }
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

/// Reads a header, from its "[" to its "]". Throws `Error` with the line and column.
std::vector<Condition> read_conditions(Scanner& scanner);
std::string conditions_text(const std::vector<Condition>& conditions);
/// The ranks of this run for which all conditions hold.
NumberSet ranks_meeting(const std::vector<Condition>& conditions, const Configuration& run);
/// Missing unless the conditions name one backend, one Kokkos release and one number of ranks.
std::optional<Configuration> configuration_named(const std::vector<Condition>& conditions);

/// Why no run could meet all of these, or "".
std::string find_contradiction(const std::vector<Condition>& conditions);

}  // namespace kbudget::detail
