#pragma once

#include <functional>
#include <map>
#include <memory>
#include <string>

#include "check/suite.hpp"
#include "counting/recorder.hpp"

namespace kbudget::detail {

/// Counts each test case of a program by itself, and all that lies around them.
class CaseCounter {
 public:
  using Report = std::function<void(const std::string& name, Extent extent, Table table)>;

  /// `report` gets each case and suite when it ends, and the rest at `finish`. `whole` has counted the program so far,
  /// and its options are those for the cases.
  CaseCounter(const Recorder& whole, Report report);

  /// What follows belongs to this case, or else to the set-up and tear-down of this suite, or with no name to neither.
  void enter(const std::string& name, Extent extent);

  void skip_case() {
    if (extent_ == Extent::test_case) extent_ = Extent::skipped_case;
  }

  void finish();

 private:
  void end_stretch();
  void end_suites();

  RecorderOptions options_;
  Report report_;
  std::string name_;
  Extent extent_ = Extent::around_cases;
  std::unique_ptr<Recorder> recorder_;  ///< A new one for each stretch, so that none depends on what came before.
  std::map<std::string, Table> around_cases_;
};

}  // namespace kbudget::detail
