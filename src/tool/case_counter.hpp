#pragma once

#include <functional>
#include <map>
#include <memory>
#include <string>

#include "check/suite.hpp"
#include "record/recorder.hpp"

namespace kbudget::detail {

/// Counts each test case of a program by itself, and all that lies around them.
class CaseCounter {
 public:
  using Report = std::function<void(const std::string& name, Extent extent, Table table)>;

  /// Starts outside all cases. `report` gets each case and suite when it ends, and the rest at `finish`.
  explicit CaseCounter(Report report);

  /// What follows belongs to this case, or else to the set-up and tear-down of this suite, or with no name to neither.
  void enter(const std::string& name, Extent extent);

  void skip_case() {
    if (extent_ == Extent::test_case) extent_ = Extent::skipped_case;
  }

  [[nodiscard]] bool saw_cases() const { return saw_cases_; }
  void finish();

 private:
  void end_stretch();
  void end_suites();

  Report report_;
  std::string name_;
  Extent extent_ = Extent::around_cases;
  std::unique_ptr<Recorder> recorder_;  ///< A new one for each stretch, so that none depends on what came before.
  std::map<std::string, Table> around_cases_;
  bool saw_cases_ = false;
};

}  // namespace kbudget::detail
