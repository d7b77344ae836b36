#include "output/update_text.hpp"

#include <algorithm>
#include <set>

#include "output/change_text.hpp"
#include "output/check_text.hpp"
#include "output/note_text.hpp"
#include "util/text.hpp"

namespace kbudget::detail {
namespace {

using Outcome = RecordUpdate::Outcome;

std::string describe_outcome(const RecordUpdate& update) {
  const std::string configuration = "[" + printable(update.configuration) + "]";
  switch (update.outcome) {
    case Outcome::first_record: return "recorded " + configuration;
    case Outcome::new_configuration:
      return "added " + configuration + (update.changes.empty() ? ", which does the same as [" : "; compared with [") +
             printable(update.compared_with) + (update.changes.empty() ? "]" : "]:");
    case Outcome::removed:
      return update.test.empty() ? "removed the record of a lone program"
                                 : "removed, since it did not report or is ignored";
    default: return "changed " + configuration + (update.changes.empty() ? "" : ":");
  }
}

}  // namespace

std::string describe(std::vector<RecordUpdate> updates) {
  std::stable_partition(updates.begin(), updates.end(), [](const RecordUpdate& it) {
    return !it.changes.empty() && it.changes[0].trend != Change::Trend::better;
  });
  std::string out;
  std::set<std::string> notes;
  for (const RecordUpdate& update : updates) {
    if (update.outcome == Outcome::unchanged) continue;
    out += (update.test.empty() ? "" : "test " + quote(update.test) + ": ") + describe_outcome(update) + "\n";
    for (const std::string& line : split(describe(update.changes, update.ranks), '\n')) out += "  " + line + "\n";
    for (const RowKey& hazard : update.accepted_hazards) out += "  accepted " + hazard.hazard_text() + "\n";
    if (!update.missed_inherited_rules.empty()) out += "  it differs from the rules that this record replaces:\n";
    for (const std::string& line : split(describe(CheckResult{update.ranks, {}, update.missed_inherited_rules}), '\n'))
      out += "  " + line + "\n";
    for (const Note& note : update.notes) notes.insert(describe(note, update.ranks));
  }
  for (const std::string& note : notes) out += "note: " + note + "\n";
  return out;
}

}  // namespace kbudget::detail
