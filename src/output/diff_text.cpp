#include "output/diff_text.hpp"

#include <algorithm>
#include <set>

#include "output/change_text.hpp"
#include "output/check_text.hpp"
#include "output/note_text.hpp"
#include "util/text.hpp"

namespace kbudget::detail {
namespace {

std::string describe_differences(const CountsDiff& diff) {
  std::string out = diff.fault.empty() ? "" : "the counts cannot be compared: " + printable(diff.fault) + "\n";
  for (const std::string& difference : diff.other_differences) out += difference + "\n";
  return out + describe(diff.changes, std::max(diff.ranks_before, diff.ranks_after));
}

}  // namespace

bool is_suite(const CountsDiffs& diffs) { return diffs.size() != 1 || !diffs[0].test.empty(); }

std::vector<std::string> describe_notes(const CountsDiff& diff) {
  std::vector<std::string> notes;
  notes.reserve(diff.notes.size());
  for (const Note& note : diff.notes) notes.push_back(describe(note, std::max(diff.ranks_before, diff.ranks_after)));
  return notes;
}

std::string headline(const CountsDiff& diff) {
  if (!diff.fault.empty()) return "the counts cannot be compared";
  if (diff.is_skipped()) return "it was skipped in both runs";
  if (diff.is_empty()) return "the counts are the same";
  return diff.changes.empty() ? join(diff.other_differences, "; ")
                              : count_of(static_cast<std::int64_t>(diff.changes.size()), "change");
}

std::string headline(const CountsDiffs& diffs) {
  if (!is_suite(diffs)) return headline(diffs[0]);
  const auto count = [&](const auto& is_one) {
    return std::count_if(diffs.begin(), diffs.end(),
                         [&](const CountsDiff& it) { return !it.test.empty() && is_one(it); });
  };
  const std::int64_t faulty = count([](const CountsDiff& it) { return !it.fault.empty(); });
  const std::int64_t skipped = count([](const CountsDiff& it) { return it.is_skipped(); });
  const std::int64_t compared = count([](const CountsDiff&) { return true; }) - faulty - skipped;
  const std::int64_t differing = count([](const CountsDiff& it) { return !it.is_empty(); }) - faulty;
  std::string out = differing == 0
                        ? "the counts are the same in " + count_of(compared, "test")
                        : "the counts differ in " + std::to_string(differing) + " of " + count_of(compared, "test");
  if (compared == 0) out = "nothing was compared";
  if (skipped > 0) out += "; " + count_of(skipped, "test") + " skipped";
  if (faulty > 0) return count_of(faulty, "test") + " cannot be compared; " + out;
  return are_conclusive(diffs) || compared == 0 ? out : "a run failed; " + out;
}

std::string describe(const CountsDiffs& diffs) {
  std::string out;
  std::set<std::string> notes;
  for (const CountsDiff& diff : diffs) {
    if (!diff.is_empty() && !diff.test.empty()) out += describe_test(diff.test, diff.ranks_after) + "\n";
    for (const std::string& line : split(describe_differences(diff), '\n'))
      out += (diff.test.empty() ? "" : "  ") + line + "\n";
    for (const std::string& note : describe_notes(diff))
      notes.insert(diff.is_skipped() ? "test " + quote(diff.test) + ": " + note : note);
  }
  for (const std::string& note : notes) out += "note: " + note + "\n";
  return is_suite(diffs) || diffs[0].is_empty() ? out + headline(diffs) + "\n" : out;
}

}  // namespace kbudget::detail
