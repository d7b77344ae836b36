#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

namespace kbudget::detail {

/// Changes to the environment. A variable without a value is removed.
using Variables = std::map<std::string, std::optional<std::string>>;

/// Runs a command without a shell, with these variables changed, and passes on the signals that reach this process.
/// Throws `Untrustworthy` unless it exits with 0 and undisturbed.
void run_child(const std::vector<std::string>& command, const Variables& variables);

}  // namespace kbudget::detail
