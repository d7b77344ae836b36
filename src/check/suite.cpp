#include "check/suite.hpp"

#include <algorithm>
#include <map>

namespace kbudget::detail {
namespace {

using Runs = std::vector<const CountedRun*>;

SummedRuns added_up(const Runs& runs) {
  SummedRuns sum{runs.front()->counts, static_cast<std::int64_t>(runs.size())};
  for (auto run = runs.begin() + 1; run != runs.end(); ++run) sum.counts += (*run)->counts;
  return sum;
}

}  // namespace

const SuiteTest* Suite::find(const std::string& name, std::int64_t ranks) const {
  const auto found = std::find_if(tests.begin(), tests.end(),
                                  [&](const SuiteTest& it) { return it.ranks == ranks && it.name == name; });
  return found == tests.end() ? nullptr : &*found;
}

SummedRuns sum_of_runs(const std::vector<CountedRun>& runs) {
  Runs all(runs.size());
  std::transform(runs.begin(), runs.end(), all.begin(), [](const CountedRun& it) { return &it; });
  return added_up(all);
}

std::vector<SummedRuns> rounds_of(const std::vector<CountedRun>& runs) {
  std::map<std::string, std::map<std::string, Runs>> attempts_by_test;
  std::size_t most_attempts = 0;
  for (const CountedRun& run : runs) {
    std::map<std::string, Runs>& attempts = attempts_by_test[run.ctest_test];
    attempts[run.ctest_attempt].push_back(&run);
    most_attempts = std::max(most_attempts, attempts.size());
  }
  std::vector<Runs> members(most_attempts);
  for (const auto& [test, attempts] : attempts_by_test) {
    auto attempt = attempts.begin();
    for (Runs& round : members) {
      round.insert(round.end(), attempt->second.begin(), attempt->second.end());
      if (std::next(attempt) != attempts.end()) ++attempt;
    }
  }
  std::vector<SummedRuns> rounds;
  rounds.reserve(members.size());
  for (const Runs& round : members) rounds.push_back(added_up(round));
  return rounds;
}

}  // namespace kbudget::detail
