#pragma once

#include <cstdint>
#include <functional>
#include <string>
#include <vector>

namespace kbudget::detail {

/// A function that reads these PAPI events for the thread that calls it, and gives no values if it cannot.
/// Throws `Error` if this machine or this build cannot count them.
std::function<void(std::vector<std::int64_t>&)> open_hardware_counters(const std::vector<std::string>& events);

}  // namespace kbudget::detail
