#include "output/findings_text.hpp"

#include <algorithm>
#include <cmath>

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

// Without those that the words of the problem name.
std::string describe_related(const Problem& problem, const LineIndex& index) {
  using Role = RelatedLine::Role;
  constexpr std::size_t most_places = 3;
  std::vector<std::string> parts;
  for (const Role role : {Role::helper, Role::other, Role::alike}) {
    std::vector<std::string> places;
    for (const LineNumber line : problem.lines_of(role)) places.push_back(index.lines()[line].blamed.place);
    if (places.size() <= (role == Role::other ? 1U : 0U)) continue;
    const std::string rest =
        places.size() > most_places ? " and " + std::to_string(places.size() - most_places) + " more" : "";
    places.resize(std::min(places.size(), most_places));
    parts.push_back(std::string(related_roles[role].title) + " " + join(places, ", ") + rest);
  }
  return join(parts, "; ");
}

std::string describe_finding(std::size_t number, const Finding& finding, const LineIndex& index) {
  const Problem& first = finding.first();
  std::string out = std::to_string(number) + ". ";
  out.insert(0, findings_indent - std::min(findings_indent, out.size()), ' ');
  out += index.lines()[finding.line].blamed.place + ": " + first.title + ", " + describe_frequency(first, index);
  out += "\n" + wrapped("", first.what);
  if (const std::string related = describe_related(first, index); !related.empty()) out += wrapped("see:  ", related);
  if (const std::string cost = describe_cost(finding); !cost.empty()) out += wrapped("cost: ", cost);
  out += wrapped("fix:  ", first.fix);
  // A rule is never broken over lines, so that it can be pasted.
  if (!first.rule.empty()) out += std::string(findings_indent, ' ') + "rule: " + first.rule + "\n";
  std::vector<std::string> costs;
  for (auto other = finding.problems.begin() + 1; other != finding.problems.end(); ++other) {
    if (other->traits().severity == Severity::cost) {
      costs.push_back(other->title);
    } else {
      out += wrapped("also: ", other->title + ". " + other->what + " " + other->fix);
    }
  }
  return costs.empty() ? out : out + wrapped("also: ", join(costs, "; "));
}

std::string estimated(double nanoseconds) { return "an estimated " + format_duration(std::llround(nanoseconds)); }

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

std::string describe_cost(const Finding& finding) {
  if (finding.severity() != Severity::cost) return "";
  const LineCost& cost = finding.cost;
  std::vector<std::string> parts;
  if (cost.fences != 0) parts.push_back(count_of(cost.fences, "fence"));
  if (cost.kernels != 0) parts.push_back(count_of(cost.kernels, "kernel"));
  if (cost.allocations != 0) parts.push_back(count_of(cost.allocations, "allocation"));
  if (cost.bytes != 0) parts.push_back(format_bytes(cost.bytes));
  if (cost.time_ns != 0) parts.push_back(format_duration(cost.time_ns) + " here");
  return estimated(finding.first().saving_ns) + " on a GPU, " + (finding.first().is_in_steps ? "in" : "outside") +
         " the steps" + (parts.empty() ? "" : " (" + join(parts, ", ") + ")");
}

double saving_ns_of(const std::vector<Finding>& findings) {
  double sum = 0;
  for (const Finding& finding : findings) sum += finding.first().saving_ns;
  return sum;
}

std::string describe_minor(std::int64_t count, double saving_ns) {
  return count == 0 ? "" : count_of(count, "finding") + " too small to matter, " + estimated(saving_ns) + " in all";
}

bool has_hazard(const std::vector<IgnoredFinding>& ignored) {
  return std::any_of(ignored.begin(), ignored.end(),
                     [](const IgnoredFinding& it) { return it.finding.severity() == Severity::error; });
}

std::string describe_ignored(std::int64_t count, bool has_hazard) {
  if (count == 0) return "";
  return count_of(count, "finding") + " ignored by " + (count == 1 ? "a comment" : "comments") +
         (has_hazard ? "; a gate fails on a hazard until --accept-hazards records it" : "");
}

std::string describe_notes(const LeftOut& left_out, const CommentUse& comments) {
  std::string out;
  if (left_out.minor != 0) {
    out += wrapped("note: ", describe_minor(static_cast<std::int64_t>(left_out.minor), left_out.minor_saving_ns) +
                                 "; --all lists such findings");
  }
  if (left_out.ignored != 0)
    out += wrapped("note: ", describe_ignored(static_cast<std::int64_t>(left_out.ignored), left_out.ignores_hazard));
  for (const std::string& complaint : comments.complaints()) out += wrapped("note: ", complaint);
  return out;
}

std::vector<Finding> FindingsShown::of(const Findings& findings) const {
  std::vector<Finding> listed = findings.major;
  if (with_minor) listed.insert(listed.end(), findings.minor.begin(), findings.minor.end());
  return listed;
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

std::string describe_findings(const LineIndex& index, const Query* select, const FindingsShown& shown) {
  const Findings findings = find_problems(index, select);
  const std::vector<Finding> listed = shown.of(findings);
  const std::string blind_spots = describe_blind_spots(index, select);
  const std::string notes = describe_notes({shown.with_minor ? 0 : findings.minor.size(), saving_ns_of(findings.minor),
                                            findings.ignored.size(), has_hazard(findings.ignored)},
                                           findings.comments);
  if (listed.empty()) return "Findings: none" + (blind_spots.empty() ? "" : " (" + blind_spots + ")") + "\n" + notes;
  return "Findings\n" + list_findings(listed, index, shown.top) + notes +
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
