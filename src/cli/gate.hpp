#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "budget_file/budget_document.hpp"
#include "budget_file/hazard_acceptance.hpp"
#include "check/suite.hpp"

namespace kbudget::detail {

/// What the command line says about the budget file.
struct GateOptions {
  std::optional<std::string> budget;  ///< Without one, there must be no hazard.
  bool update = false;
  bool accepts_hazards = false;
  bool suite = false;
  bool subset = false;
  std::vector<std::string> tags;
  std::optional<std::string> per;
  std::optional<bool> ceilings;
  std::optional<std::int64_t> slack_percent;

  /// What results are headed with.
  [[nodiscard]] std::string name() const { return budget.value_or("hazard check"); }
};

/// A budget file, and what is to be done with it.
struct Gate {
  BudgetDocument document;
  Tags tags;
  RecordOptions recording;  ///< The file's, changed by the command line.
  bool update = false;
  bool must_be_suite = false;
  bool is_subset = false;
  NewHazards new_hazards = NewHazards::leave_out;

  /// Finds all that is wrong with the input, so call it before the program starts. Throws `Error`.
  static Gate parse(const GateOptions& options, bool mpi_calls);

  /// Whether GoogleTest cases are to have reports of their own. A file about a whole program stays so.
  [[nodiscard]] bool counts_cases() const;
  /// Whether each test has its own result. `command` is empty if the reports were made earlier.
  [[nodiscard]] bool takes_as_suite(const Suite& reported, const std::vector<std::string>& command) const;
  [[nodiscard]] bool may_take_as_suite() const;
  /// All that the rules and the record count by.
  [[nodiscard]] std::vector<std::string> step_names() const;
};

}  // namespace kbudget::detail
