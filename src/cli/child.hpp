#pragma once

#include <map>
#include <string>
#include <vector>

namespace kbudget::detail {

/// Runs a command without a shell, with these variables added, and passes on the signals that reach this process.
/// Throws `Untrustworthy` unless it exits with 0 and undisturbed.
void run_child(const std::vector<std::string>& command, const std::map<std::string, std::string>& variables);

}  // namespace kbudget::detail
