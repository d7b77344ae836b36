#pragma once

#include <vector>

#include "counting/recording.hpp"
#include "counting/thread_log.hpp"
#include "model/table.hpp"

namespace kbudget::detail {

/// Adds what the logs and their recording hold to `table`. The logs come in the order of their numbers, and the
/// threads must be paused.
void take_snapshot(const std::vector<const ThreadLog*>& logs, const Recording& recording, Table& table);

}  // namespace kbudget::detail
