#pragma once

#include <string>

#include "shell.hpp"

/// For tests of `programs/stepper.cpp` with the budget file "b".
class Stepper : public Shell {
 protected:
  static std::string check(const std::string& command, const std::string& options = "") {
    return "kbudget check b " + options + " -- " + command;
  }
  /// "stepper.cpp:12", for the line that ends in this comment.
  [[nodiscard]] std::string line(const std::string& name) const {
    return "stepper.cpp:" +
           run(0, "grep -n '// " + name + "$' $SOURCE/ctest/programs/stepper.cpp | cut -d: -f1 | tr -d '\\n'");
  }
};
