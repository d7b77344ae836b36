#pragma once

#include <unistd.h>

#include <cstdlib>
#include <map>
#include <string>

/// While it lives, the process has these environment variables and no others.
class OnlyVariables {
 public:
  explicit OnlyVariables(const std::map<std::string, std::string>& variables) {
    for (char** entry = environ; entry != nullptr && *entry != nullptr; ++entry) {
      const std::string text = *entry;
      before_[text.substr(0, text.find('='))] = text.substr(text.find('=') + 1);
    }
    replace_all(variables);
  }
  OnlyVariables(const OnlyVariables&) = delete;
  OnlyVariables& operator=(const OnlyVariables&) = delete;
  ~OnlyVariables() { replace_all(before_); }

 private:
  static void replace_all(const std::map<std::string, std::string>& variables) {
    clearenv();
    for (const auto& [name, value] : variables) setenv(name.c_str(), value.c_str(), 1);
  }

  std::map<std::string, std::string> before_;
};
