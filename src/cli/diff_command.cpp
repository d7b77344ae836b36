#include <algorithm>
#include <cstdlib>
#include <iostream>
#include <set>

#include "cli/commands.hpp"
#include "core/reading.hpp"
#include "core/text.hpp"
#include "report/census.hpp"

#include "report/selector_parser.hpp"

namespace kbudget::detail {
namespace {

struct Side {
  Census counts;
  Census sizes;
  std::int64_t ranks = 0;
  std::uint64_t unseen = ~std::uint64_t{0};
  std::string why_unseen;
};

Side read_side(const std::string& path, const std::optional<Query>& select) {
  const ReportSet reports(path, "", ReportSet::IfSeveralJobs::take_newest);
  if (!reports.note().empty()) std::cerr << "kbudget: note: " << reports.note() << '\n';
  Side side;
  side.ranks = reports.size();
  for (std::int64_t rank = 0; rank < side.ranks; ++rank) {
    const Counts counts = reports.trusted_counts(rank);
    Matcher matcher(counts.table());
    if (select) {
      const Reading reading = take_reading(*select, matcher);
      if (!reading.problem.empty()) throw Untrustworthy(select->text() + ": " + reading.problem);
      side.unseen &= reading.unseen;
      if (side.unseen != 0) side.why_unseen = describe_unseen(*select, side.unseen, counts.table());
    }
    const auto wanted = [&](RowIndex row) { return !select || matcher.selects(*select, row); };
    add_rows(side.counts, rank, counts.table(), Measure::count, wanted);
    add_rows(side.sizes, rank, counts.table(), Measure::bytes, wanted);
  }
  return side;
}

struct Difference {
  std::string selector;
  std::int64_t before = 0;
  std::int64_t after = 0;
  NumberSet ranks{};
};

// Adds up one side, and notes the ranks whose value is not the same on the other.
std::int64_t total_of(const RanksByValue& side, const RanksByValue& other, NumberSet& differing) {
  std::int64_t total = 0;
  for (const auto& [value, ranks] : side) {
    total += value * ranks.size();
    const auto same = other.find(value);
    differing.add(same == other.end() ? ranks : ranks.without(same->second));
  }
  return total;
}

std::vector<Difference> differences(Census before, Census after) {
  for (const auto& [selector, values] : after) before.try_emplace(selector);
  std::vector<Difference> found;
  for (const auto& [selector, values] : before) {
    Difference difference{selector};
    difference.before = total_of(values, after[selector], difference.ranks);
    difference.after = total_of(after[selector], values, difference.ranks);
    if (!difference.ranks.empty()) found.push_back(std::move(difference));
  }
  std::stable_sort(found.begin(), found.end(), [](const Difference& a, const Difference& b) {
    return std::abs(a.after - a.before) > std::abs(b.after - b.before);
  });
  return found;
}

}  // namespace

ExitCode diff_command(const DiffOptions& options) {
  const std::optional<Query> select =
      options.select.empty() ? std::nullopt : std::optional(parse_query(options.select, "--select"));
  if (select &&
      (select->has(Test::per) || select->reduction != Reduction::none || select->subject == Subject::peak_bytes)) {
    throw Error("cannot compare " + select->text() + ": select events, without .per(), peak_bytes() or mpi::");
  }
  const Side before = read_side(options.before, select);
  const Side after = read_side(options.after, select);
  if (select && (before.unseen & after.unseen) != 0) throw Error(select->text() + ": " + after.why_unseen);
  std::vector<Difference> found = differences(before.counts, after.counts);
  std::set<std::string> recounted;
  for (const Difference& difference : found) recounted.insert(difference.selector + ".bytes()");
  for (Difference& difference : differences(before.sizes, after.sizes)) {
    if (recounted.count(difference.selector) == 0) found.push_back(std::move(difference));
  }
  if (before.ranks != after.ranks) std::cout << "ranks: " << before.ranks << " -> " << after.ranks << '\n';
  for (const Difference& it : found) {
    std::cout << it.selector << ": " << it.before << " -> " << it.after << " (" << format_change(it.after - it.before)
              << ")" << (std::max(before.ranks, after.ranks) > 1 ? ", changed on " + it.ranks.describe("rank") : "")
              << '\n';
  }
  if (!found.empty() || before.ranks != after.ranks) return ExitCode::missed;
  std::cout << "the counts are the same\n";
  return ExitCode::holds;
}

}  // namespace kbudget::detail
