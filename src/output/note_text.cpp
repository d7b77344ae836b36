#include "output/note_text.hpp"

#include "util/text.hpp"

namespace kbudget::detail {
namespace {

std::string describe_topic(const Note& note) {
  constexpr std::size_t longest_path = 70;
  const std::vector<std::string>& names = note.names;
  switch (note.topic) {
    case Note::Topic::open_regions:
      return "region " + shorten(quote(join(names, "/")), longest_path) + " was left open";
    case Note::Topic::near_miss:
      return "no label matches " + shorten(quote(names[0]), longest_path) + "; did you mean " +
             shorten(quote(names[1]), longest_path) + "?";
    case Note::Topic::one_memory_space:
      return "this run had one memory space, so a cross-space budget cannot fail; use the simulated GPU";
    case Note::Topic::absent_backend:
      return "this run had no " + names[1] + " backend, so a budget for " + quote(names[0]) + " cannot fail";
    case Note::Topic::shared_instance_id:
      return "all " + names[0] +
             " instances have one id, so a budget cannot fail for work on the wrong one; use the simulated GPU";
    case Note::Topic::unseen_dual_views:
      return "in this build a DualView sync leaves no event, so mirror_transfers() cannot fail for one; use the "
             "simulated GPU";
    case Note::Topic::no_section_applies:
      return "no section applies to [" + names[0] + "], so only the rules above the first were checked";
    case Note::Topic::cancelled_rule: return names[0] + " was not checked, since " + names[1] + " overrides it";
    case Note::Topic::tag_near_miss:
      return names[0] + ": this section was skipped, since it asks for " + names[1] + " and the run has " + names[2];
    case Note::Topic::tag_not_given:
      return names[0] + ": this section was skipped, since the run has no tag " + quote(names[1]) +
             "; kbudget's own keys are backend, kokkos, ranks and rank";
    case Note::Topic::tag_unused: return "no section names the tag " + names[0];
    case Note::Topic::shared_record:
      return "there is no record for [" + names[0] + "], so it was held to what the nearest recorded ones share" +
             (names.size() > 1 ? "; not checked: " + join({names.begin() + 1, names.end()}, "; ") : "") +
             ". --update adds it";
    case Note::Topic::improved: return names[0] + ": the run does less than is recorded; --update lowers the record";
    case Note::Topic::unrecorded_mpi:
      return "MPI calls were observed but are not recorded, so they were not checked; --update adds them";
    case Note::Topic::subset: return names[0] + " did not run, and so went unchecked";
    case Note::Topic::skipped: return "it was skipped, and so went unchecked";
    case Note::Topic::rule_outside_subset: return names[0] + " was not checked: " + names[1];
    case Note::Topic::unobserved_mpi:
      return "MPI calls were not observed, so a fence that is removed before one may pass; add --mpi-calls";
    case Note::Topic::refused_hazards:
      return "--update alone records no new hazard; fix it, or add --accept-hazards or KBUDGET_ACCEPT_HAZARDS=1";
    case Note::Topic::gone_hazard:
      return "an accepted hazard is gone" + (names[1].empty() ? "" : " from " + names[1]) +
             ", and --update stops accepting it: " + names[0];
    case Note::Topic::any_hazard:
      return "the record accepts hazards on " + quote(names[0]) +
             " by their number alone; --update records which they are";
    case Note::Topic::unchecked_hazards:
      return "the run has " + names[0] + " that the file does not check; kbudget check with no file lists them";
    case Note::Topic::untracked_hazards: return "hazards were not checked in full: " + names[0];
    case Note::Topic::part_of_a_sum:
      return "some of its recorded runs did not run, so it was held only to their sum and to rules with an upper limit";
    case Note::Topic::updated: return "the run was recorded first, so it was not held to an older record";
    case Note::Topic::waste_by_chance:
      return "some writes are wasted more often than is recorded, by no more than other data can explain";
    case Note::Topic::ignored_tests: return "the file ignores " + names[0];
    case Note::Topic::chosen_job:
    case Note::Topic::missing_lines: break;
  }
  return names[0];
}

}  // namespace

std::string describe(const Note& note, std::int64_t ranks) {
  return (ranks > 1 && !note.ranks.empty() ? note.ranks.describe("rank") + ": " : "") + printable(describe_topic(note));
}

}  // namespace kbudget::detail
