#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "budget_file/budget_document.hpp"
#include "budget_file/record_expectations.hpp"
#include "budget_file/unchecked_hazards.hpp"
#include "compare/record_comparison.hpp"

namespace kbudget::detail {

/// A run of a program, or of one test of a suite.
struct TestRun {
  const CountsSource& ranks;
  Tags tags{};
  std::string test{};
  std::int64_t times = 1;         ///< How many runs of it were added up.
  bool is_part_of_a_sum = false;  ///< More were recorded, and a subset left the others out.
};

/// How the file's record is compared.
CompareOptions compare_options(const BudgetDocument& document);

/// What a budget file asks of one run: rules, and a record unless it has none that applies.
class FileCheck {
 public:
  /// Collective. Throws `Error` if the counts of rank 0 cannot be trusted, or if the file would leave a rank unchecked.
  FileCheck(const BudgetDocument& document, const TestRun& run);
  FileCheck(const FileCheck&) = delete;
  FileCheck& operator=(const FileCheck&) = delete;

  [[nodiscard]] const std::vector<Rule>& rules() const { return rules_; }
  /// For all local ranks.
  void add(const NumberSet& alike, const Table& table);
  /// Adds the record's result and the notes on the file. Collective.
  void finish(CheckResult& result);

 private:
  const BudgetDocument& document_;
  const TestRun& run_;
  Configuration configuration_;
  Configuration for_rules_;  ///< With the test's name as a tag.
  const TestRecord* record_ = nullptr;
  std::vector<Rule> rules_;
  std::optional<RecordExpectations> expectations_;
  std::optional<RecordComparison> comparison_;
  UncheckedHazards unchecked_hazards_;
  bool observed_mpi_ = false;
};

/// Checks the rules and the record in one pass over the ranks. Collective. Throws as `FileCheck` does, but counts that
/// cannot be trusted are a result.
CheckResult check_against(const BudgetDocument& document, const TestRun& run);

/// How often a test ran when it was recorded.
std::int64_t recorded_times(const TestRecord& record, const Configuration& run);

}  // namespace kbudget::detail
