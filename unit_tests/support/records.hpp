#pragma once

#include <string>
#include <utility>
#include <vector>

#include "budget_file/suite_check.hpp"
#include "support/fake.hpp"

// Recording and checking the text of a budget file named "b".

namespace fake {

inline std::string recorded(const std::string& text, const CountsSource& job, const Tags& tags = {},
                            const std::optional<RecordOptions>& options = {}) {
  const BudgetDocument document = BudgetDocument::parse_or_start(text, "b");
  BudgetUpdate update(document, options.value_or(document.record.options));
  update.record({job, tags});
  return update.text();
}

inline CheckResult checked(const std::string& text, const CountsSource& job, const Tags& tags = {}) {
  return check_against(BudgetDocument::parse(text, "b"), {job, tags});
}

/// The same counts, as if from another build.
inline HeldCounts built_with(const CountsSource& job, const std::string& backend,
                             const std::string& version = "4.5.1") {
  std::vector<kbudget::Counts> ranks;
  job.for_each_local([&](std::int64_t, Table table) {
    table.run.backend = backend;
    table.run.kokkos_version = version;
    ranks.emplace_back(std::make_shared<const Table>(std::move(table)));
  });
  return HeldCounts(ranks);
}

inline Suite suite_of(const std::vector<std::pair<std::string, Job>>& tests, const std::string& backend = "Serial") {
  Suite suite;
  for (const auto& [name, job] : tests) {
    suite.tests.push_back({name, job.size(), Extent::program,
                           [run = built_with(job, backend)] { return std::vector<CountedRun>{{run}}; }});
  }
  return suite;
}

inline std::string recorded(const std::string& text, const Suite& suite) {
  const BudgetDocument document = BudgetDocument::parse_or_start(text, "b");
  BudgetUpdate update(document, document.record.options);
  record_suite(update, document, {suite, {}});
  return update.text();
}

inline CheckResults checked(const std::string& text, const Suite& suite) {
  return check_suite(BudgetDocument::parse(text, "b"), {suite, {}});
}

inline Job fencing(int count, int ranks = 1) {
  return {ranks, [=](int) { in_region("r", [&] { times(count, [] { kernel(), fence(); }); }); }};
}

}  // namespace fake
