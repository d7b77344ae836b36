#pragma once

#include <cstddef>
#include <map>
#include <string>
#include <vector>

#include "core/ranks.hpp"
#include "core/rule.hpp"

namespace kbudget::detail {

/// The ranks that found each extent.
using Distribution = std::map<Extent, NumberSet>;
/// The ranks that each remark is about.
using Remarks = std::map<std::string, NumberSet>;

/// What all ranks found for a list of rules. Taking it costs one reduction, of a size that depends on the rules alone.
class Survey {
 public:
  Survey(const Ranks& ranks, const std::vector<Rule>& rules);

  [[nodiscard]] const Tally& tally(std::size_t rule) const { return tallies_[rule]; }
  [[nodiscard]] bool has_faults() const { return whole_run().troubled > 0; }
  /// Whether any rank used a memory space other than "Host".
  [[nodiscard]] bool saw_second_space() const { return whole_run().answered > 0; }
  /// Why the rule cannot be judged on these ranks at all, or "".
  [[nodiscard]] std::string obstacle(std::size_t rule) const;
  [[nodiscard]] bool holds(std::size_t rule) const;

  /// Collective. Until then, the members below are about the local ranks alone.
  void gather_details(bool of_rules_that_hold);

  /// The faults, one a line.
  [[nodiscard]] std::string describe_faults() const { return describe(faults_, "\n"); }
  [[nodiscard]] std::string describe_open_regions() const { return describe(open_regions_, "\n"); }
  [[nodiscard]] std::string describe_problems(std::size_t rule) const;
  [[nodiscard]] const Distribution& distribution(std::size_t rule) const { return distributions_.at(rule); }

 private:
  void add_rank(std::int64_t rank, const Table& table);
  [[nodiscard]] const Tally& whole_run() const { return tallies_.back(); }
  [[nodiscard]] std::string describe(const Remarks& remarks, const std::string& separator) const;

  const Ranks& ranks_;
  const std::vector<Rule>& rules_;
  std::vector<Tally> tallies_;
  std::map<std::size_t, Distribution> distributions_;
  std::map<std::size_t, Remarks> problems_;
  Remarks faults_;
  Remarks open_regions_;
};

/// `region "a/b" was left open`, or "".
std::string describe_open_regions(const Run& run);

}  // namespace kbudget::detail
