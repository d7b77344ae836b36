#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "budget_file/budget_check.hpp"
#include "budget_file/hazard_acceptance.hpp"
#include "budget_file/record_sharing.hpp"

namespace kbudget::detail {

/// What an update did to the record of one test.
struct RecordUpdate {
  enum class Outcome : std::uint8_t { unchanged, first_record, new_configuration, changed, removed };

  std::string test;
  Outcome outcome = Outcome::unchanged;
  std::string configuration{};
  std::string compared_with{};  ///< For a new configuration, the nearest one.
  std::int64_t ranks = 1;
  std::vector<Change> changes{};
  std::vector<Note> notes{};
  std::vector<RuleResult> missed_inherited_rules{};  ///< Of the rules that this record replaces.
  std::set<RowKey> accepted_hazards{};               ///< From now on.
};

/// Makes the next text of a budget file. Only its record changes.
class BudgetUpdate {
 public:
  /// `document` must outlive this. Its record is to have these options from now on.
  BudgetUpdate(const BudgetDocument& document, RecordOptions options, NewHazards new_hazards = NewHazards::leave_out);

  /// Collective. Throws `Error` if the counts cannot be trusted or recorded.
  RecordUpdate record(const TestRun& run);
  /// Forgets the configurations of a test that meet `is_gone`.
  std::optional<RecordUpdate> forget(const std::string& test, const std::function<bool(const Configuration&)>& is_gone);

  /// Throws `Error` if it is too large or has no record, or if no run had the steps that the options name.
  [[nodiscard]] std::string text() const;

 private:
  ConfigurationRows rows_of(const TestRun& run, const Configuration& configuration, HazardsToRecord& hazards);
  [[nodiscard]] std::string refusal() const;

  const BudgetDocument& document_;
  Record record_;
  NewHazards new_hazards_;
  LineFinder finder_;
  std::vector<Configuration> updated_;
  bool saw_steps_ = false;
};

/// Gives `edit` the file, which need not exist, and stores the text that it returns. No other update comes between.
/// Returns whether the file changed. Collective; rank 0 reads and writes. `known` spares parsing that text again.
bool edit_budget_file(const std::string& path, const CountsSource& ranks,
                      const std::function<std::string(const BudgetDocument&)>& edit,
                      const BudgetDocument* known = nullptr);

}  // namespace kbudget::detail
