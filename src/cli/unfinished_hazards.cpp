#include "cli/unfinished_hazards.hpp"

#include <set>

#include "reports/report_folder.hpp"
#include "stacks/stack_pair.hpp"

namespace kbudget::detail {

std::string describe_unfinished_hazards(const std::vector<FoundReport>& reports) {
  std::string all;
  std::set<std::string> told;  // Ranks mostly have the same.
  std::set<std::string> hints;
  for (const auto& [path, header] : reports) {
    if (header.complete) continue;
    const Table table = read_table(path);
    for (const auto& [event, totals] : table.rows()) {
      if (!event.hazard) continue;
      for (const LinePair& lines : blame_pairs(totals.sites, hints)) {
        const HazardText text =
            describe(*event.hazard, event.label, event.space, lines.own, lines.earlier, lines.example);
        if (told.insert(text.subject + lines.own.access + lines.earlier.access).second)
          all += "  " + text.subject + ": " + text.use + "\n  " + text.cause + "; " + text.fix + "\n";
      }
    }
  }
  return all.empty() ? "" : "kbudget: a process ended early, perhaps because of these hazards:\n" + all;
}

}  // namespace kbudget::detail
