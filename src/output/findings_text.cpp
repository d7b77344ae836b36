#include "output/findings_text.hpp"

#include <algorithm>

#include "findings/findings.hpp"
#include "util/text.hpp"

namespace kbudget::detail {
namespace {

constexpr std::size_t findings_width = 100;
constexpr std::size_t findings_indent = 4;

// Later lines start below the text. A word that is too long stays whole.
std::string wrapped(const std::string& lead, const std::string& text) {
  const std::size_t margin = findings_indent + lead.size();
  std::string out = std::string(findings_indent, ' ') + lead;
  std::size_t column = margin;
  for (std::size_t begin = 0; begin < text.size();) {
    const std::size_t end = std::min(text.find(' ', begin), text.size());
    const std::string word = text.substr(begin, end - begin);
    if (begin > 0 && column + 1 + width(word) > findings_width) {
      out += "\n" + std::string(column = margin, ' ');
    } else if (begin > 0) {
      out += ' ';
      ++column;
    }
    out += word;
    column += width(word);
    begin = end + 1;
  }
  return out + "\n";
}

std::string describe_finding(std::size_t number, const Finding& finding, const LineIndex& index) {
  const Line& line = index.lines()[finding.line];
  const Problem& first = finding.problems.front();
  std::string out = std::to_string(number) + ". ";
  out.insert(0, findings_indent - std::min(findings_indent, out.size()), ' ');
  out += shorten(line.blamed.place + ": " + first.title + ", " + describe_frequency(first, index),
                 findings_width - out.size());
  out += "\n" + wrapped("", first.what);
  if (const std::string cost = describe(line.cost); !cost.empty()) out += wrapped("cost: ", cost);
  out += wrapped("fix:  ", first.fix);
  // A rule is never broken over lines, so that it can be pasted.
  if (!first.rule.empty()) out += std::string(findings_indent, ' ') + "rule: " + first.rule + "\n";
  for (auto other = finding.problems.begin() + 1; other != finding.problems.end(); ++other) {
    out += wrapped("also: ", other->title + ". " + other->fix);
  }
  return out;
}

std::string describe_unseen(const MergedRun& merged) {
  const RunInfo& run = merged.table().run;
  if ((merged.ranks() > 1 && !run.mpi_calls_observed) || run.missed_mpi_calls ||
      run.memory_tracking == MemoryTracking::without_mpi_calls)
    return "MPI calls were not observed; add --mpi-calls";
  if (run.memory_tracking == MemoryTracking::off) return "hazards and waste are unknown, since memory was not tracked";
  if (run.missed_waste) return "waste in host Views is unknown, since reads by libraries could not be noticed";
  if (run.device_unused) return "nothing in this run used the simulated GPU";
  return merged.tracks_memory() ? "" : "hazards and waste show only on the simulated GPU";
}

}  // namespace

std::string describe_frequency(const Problem& problem, const LineIndex& index) {
  return (problem.times == 1 ? "once" : std::to_string(problem.times) + " times") +
         (index.run().ranks() > 1 ? " on " + problem.ranks.describe("rank") : "");
}

std::string describe(const LineCost& cost) {
  std::vector<std::string> parts;
  if (cost.fences != 0) parts.push_back(count_of(cost.fences, "fence"));
  if (cost.kernels != 0) parts.push_back(count_of(cost.kernels, "kernel"));
  if (cost.allocations != 0) parts.push_back(count_of(cost.allocations, "allocation"));
  if (cost.bytes != 0) parts.push_back(format_bytes(cost.bytes));
  if (cost.time_ns != 0) parts.push_back(format_duration(cost.time_ns));
  return join(parts, ", ");
}

std::string describe_blind_spots(const LineIndex& index, const Query* select) {
  const std::size_t hidden =
      select == nullptr ? 0 : find_only_hazards(index).size() - find_only_hazards(index, select).size();
  std::string unseen = describe_unseen(index.run());
  if (hidden == 0) return unseen;
  return "the selector leaves out the hazards of " + count_of(static_cast<std::int64_t>(hidden), "line") +
         (unseen.empty() ? "" : "; " + unseen);
}

std::string describe_unlisted(std::size_t listed, std::size_t all) {
  return "... and " + std::to_string(all - listed) + " more; --top " + std::to_string(all) + " lists them all";
}

std::string list_findings(const std::vector<Finding>& findings, const LineIndex& index, std::size_t top) {
  std::string out;
  for (std::size_t i = 0; i < std::min(top, findings.size()); ++i) out += describe_finding(i + 1, findings[i], index);
  if (findings.size() <= top) return out;
  return out + wrapped("", describe_unlisted(top, findings.size()));
}

std::string describe_findings(const LineIndex& index, const Query* select, std::size_t top) {
  const std::vector<Finding> findings = find_problems(index, select);
  const std::string blind_spots = describe_blind_spots(index, select);
  if (findings.empty()) return "Findings: none" + (blind_spots.empty() ? "" : " (" + blind_spots + ")") + "\n";
  return "Findings\n" + list_findings(findings, index, top) +
         (blind_spots.empty() ? "" : wrapped("note: ", blind_spots));
}

std::string describe_hazards_despite_faults(const CountsSource& ranks) {
  MergedRun run;
  ranks.for_each_local([&](std::int64_t rank, const Table& table) { run.add(rank, table); });
  const LineIndex index(run);
  const std::vector<Finding> findings = find_only_hazards(index);
  return findings.empty() ? "" : "Findings\n" + list_findings(findings, index, usual_top_findings);
}

}  // namespace kbudget::detail
