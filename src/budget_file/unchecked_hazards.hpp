#pragma once

#include <cstdint>
#include <map>
#include <set>
#include <string>
#include <vector>

#include "check/counts_source.hpp"
#include "check/note.hpp"
#include "check/rule.hpp"

namespace kbudget::detail {

/// Finds what the pass of a budget file leaves unsaid about hazards.
class UncheckedHazards {
 public:
  /// `ignored` is what the record leaves out, or null if no record applies. `were_recorded` is whether the record is
  /// from a run whose memory was tracked.
  void add(const NumberSet& alike, const Table& table, const std::vector<Rule>& rules,
           const std::vector<Query>* ignored, bool were_recorded);
  /// Collective.
  void finish(const CountsSource& ranks, std::vector<Note>& notes);

 private:
  std::map<std::int64_t, std::int64_t> count_by_first_rank_;
  std::set<std::string> why_untracked_;
};

}  // namespace kbudget::detail
