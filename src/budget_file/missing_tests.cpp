#include "budget_file/missing_tests.hpp"

#include <algorithm>
#include <set>

namespace kbudget::detail {
namespace {

using Builds = std::set<std::string>;

std::string build_of(Configuration configuration) {
  configuration.ranks = 1;
  return configuration.conditions();
}

Builds builds_of(const TestRecord& test) {
  Builds builds;
  for (const RecordedConfiguration& it : test.configurations) builds.insert(build_of(it.configuration));
  return builds;
}

}  // namespace

ConfigurationsByTest find_missing_tests(const Record& record, const ConfigurationsByTest& reported, const Tags& tags,
                                        NewBuild new_build) {
  Builds recorded;
  Builds running;
  Builds alternatives;  // Those in which a test that reported is recorded. One suite may also mix builds.
  for (const auto& [name, test] : record.tests) {
    recorded.merge(builds_of(test));
    if (reported.count(name) != 0) alternatives.merge(builds_of(test));
  }
  for (const auto& [name, runs] : reported) {
    for (const Configuration& run : runs) running.insert(build_of(run));
  }
  const bool is_new_build = new_build == NewBuild::has_the_shared_tests &&
                            !std::includes(recorded.begin(), recorded.end(), running.begin(), running.end());

  ConfigurationsByTest missing;
  const std::vector<Configuration> none;
  for (const auto& [name, test] : record.tests) {
    const std::vector<Configuration>& runs = reported.count(name) == 0 ? none : reported.at(name);
    const Builds own = builds_of(test);
    const bool is_in_all =
        !alternatives.empty() && std::includes(own.begin(), own.end(), alternatives.begin(), alternatives.end());
    for (const auto& [configuration, observed] : test.configurations) {
      const std::string build = build_of(configuration);
      const bool is_running = running.count(build) != 0;
      const bool is_mixed_in = alternatives.count(build) == 0 && configuration.tags == tags;
      const auto stands_for_it = [&, &of_test = test, ranks = configuration.ranks](const Configuration& run) {
        // A run with no record of its own is held to the nearest, which may be this one.
        return of_test.find(run) == nullptr || (run.ranks == ranks && (!is_running || build_of(run) == build));
      };
      const bool is_due = is_running || is_mixed_in || (is_new_build && is_in_all);
      if (is_due && !name.empty() && std::none_of(runs.begin(), runs.end(), stands_for_it))
        missing[name].push_back(configuration);
    }
  }
  return missing;
}

}  // namespace kbudget::detail
