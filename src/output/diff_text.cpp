#include "output/diff_text.hpp"

#include <algorithm>

#include "output/change_text.hpp"
#include "output/note_text.hpp"

namespace kbudget::detail {

std::string describe(const CountsDiff& diff) {
  if (diff.is_empty()) return "the counts are the same\n";
  std::string out;
  if (diff.ranks_before != diff.ranks_after) {
    out = "ranks: " + std::to_string(diff.ranks_before) + " -> " + std::to_string(diff.ranks_after) + "\n";
  }
  const std::int64_t ranks = std::max(diff.ranks_before, diff.ranks_after);
  out += describe(diff.changes, ranks);
  for (const Note& note : diff.notes) out += "note: " + describe(note, ranks) + "\n";
  return out;
}

}  // namespace kbudget::detail
