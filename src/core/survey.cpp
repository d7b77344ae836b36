#include "core/survey.hpp"

#include <algorithm>

#include "core/text.hpp"

namespace kbudget::detail {

Survey::Survey(const Ranks& ranks, const std::vector<Rule>& rules)
    : ranks_(ranks), rules_(rules), tallies_(rules.size() + 1) {
  for (std::size_t i = 0; i < rules.size(); ++i) distributions_.try_emplace(i);
  ranks.for_each_local([&](std::int64_t rank, const Table& table) { add_rank(rank, table); });
  ranks.combine(tallies_);
}

void Survey::add_rank(std::int64_t rank, const Table& table) {
  Tally& run = tallies_.back();
  for (const std::string& fault : table.run.faults) faults_[fault].add(rank);
  if (!table.run.measured && table.run.faults.empty()) faults_["nothing was measured"].add(rank);
  run.troubled = static_cast<std::int64_t>(faults_.size());
  const auto is_elsewhere = [](const std::string& space) { return !space.empty() && space != "Host"; };
  for (const Row& row : table.rows()) {
    if (is_elsewhere(row.event.space) || is_elsewhere(row.event.source_space)) run.answered = 1;
  }
  if (!table.run.open_regions.empty()) open_regions_[detail::describe_open_regions(table.run)].add(rank);

  Matcher matcher(table);
  for (std::size_t i = 0; i < rules_.size(); ++i) {
    const Rule& rule = rules_[i];
    Tally& tally = tallies_[i];
    if (!rule.applies_to(rank)) {
      if (tally.unseen != 0) tally.unseen &= unseen_names(rule.query, matcher);
      continue;
    }
    const Reading reading = take_reading(rule.query, matcher);
    tally.unseen &= reading.unseen;
    if (!reading.problem.empty()) {
      ++tally.troubled;
      problems_[i][reading.problem].add(rank);
    }
    if (!reading.extent) continue;
    tally.add(*reading.extent);
    if (!rule.allows(*reading.extent)) ++tally.missed;
    distributions_[i][*reading.extent].add(rank);
  }
}

std::string Survey::obstacle(std::size_t rule) const {
  if (rules_[rule].query.reduction == Reduction::none || ranks_.is_whole_job()) return "";
  return "this needs all ranks; use mpi::check, KBUDGET_EXPECT_ALL or KBUDGET_TEST_ALL";
}

bool Survey::holds(std::size_t rule) const {
  const Tally& found = tallies_[rule];
  if (found.troubled > 0 || found.unseen != 0 || !obstacle(rule).empty()) return false;
  const Reduction how = rules_[rule].query.reduction;
  return how == Reduction::none ? found.missed == 0 : rules_[rule].allows(found.reduced(how));
}

void Survey::gather_details(bool of_rules_that_hold) {
  for (std::size_t i = 0; i < rules_.size(); ++i) {
    if (!of_rules_that_hold && holds(i)) distributions_.erase(i);
  }
  ranks_.merge(distributions_, problems_, faults_, open_regions_);
}

std::string Survey::describe_problems(std::size_t rule) const {
  const auto found = problems_.find(rule);
  return found == problems_.end() ? obstacle(rule) : describe(found->second, "; ");
}

std::string Survey::describe(const Remarks& remarks, const std::string& separator) const {
  constexpr std::size_t most_remarks = 5;
  std::vector<std::string> parts;
  for (const auto& [remark, ranks] : remarks) {
    if (parts.size() == most_remarks) {
      parts.push_back("and " + std::to_string(remarks.size() - most_remarks) + " more");
      break;
    }
    parts.push_back((ranks_.size() > 1 ? ranks.describe("rank") + ": " : "") + printable(remark));
  }
  return join(parts, separator);
}

std::string describe_open_regions(const Run& run) {
  constexpr std::size_t longest = 70;
  if (run.open_regions.empty()) return "";
  return "region " + shorten(quote(join(run.open_regions, "/")), longest) + " was left open";
}

}  // namespace kbudget::detail
