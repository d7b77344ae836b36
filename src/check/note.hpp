#pragma once

#include <cstdint>
#include <string>
#include <tuple>
#include <vector>

#include "util/fields.hpp"
#include "util/number_set.hpp"

namespace kbudget::detail {

/// Something that a reader of a result should know. It never affects the verdict.
struct Note {
  /// Each says what its `names` are.
  enum class Topic : std::uint8_t {
    open_regions,         ///< Their labels, outermost first.
    near_miss,            ///< A label that a rule names and no event has, and one like it that some event has.
    one_memory_space,     ///< None.
    absent_backend,       ///< A memory space or backend that a rule names, and the backend that it takes.
    shared_instance_id,   ///< The backend.
    unseen_dual_views,    ///< None.
    no_section_applies,   ///< The run's configuration.
    cancelled_rule,       ///< The rule with its place, and the place of the one that overrides it.
    tag_near_miss,        ///< The place of a section, its condition, and the run's tag.
    tag_not_given,        ///< The place of a section, and the key of its condition.
    tag_unused,           ///< The run's tag.
    shared_record,        ///< The run's configuration, and then what was left unchecked.
    improved,             ///< The record's place.
    unrecorded_mpi,       ///< None.
    subset,               ///< How many recorded tests did not report.
    skipped,              ///< None.
    rule_outside_subset,  ///< The place of a rule, and what it names that no test has.
    unobserved_mpi,       ///< None.
    refused_hazards,      ///< None.
    gone_hazard,          ///< The hazard, and "" or from how many of its places.
    any_hazard,           ///< The label of a View on which the record accepts any.
    unchecked_hazards,    ///< How many.
    untracked_hazards,    ///< Why.
    part_of_a_sum,        ///< None.
    updated,              ///< None.
    chosen_job,           ///< Which it is, in words.
    waste_by_chance,      ///< None.
    ignored_tests,        ///< How many.
    missing_lines,        ///< How to get them.
  };

  Topic topic = Topic::open_regions;
  std::vector<std::string> names{};
  NumberSet ranks{};  ///< Empty if it is about the whole run.

  static constexpr auto fields() {
    return std::tuple(Field{"topic", &Note::topic}, Field{"names", &Note::names}, Field{"ranks", &Note::ranks});
  }
  bool operator<(const Note& other) const { return tie_fields(*this) < tie_fields(other); }
};

}  // namespace kbudget::detail
