#pragma once

#include <vector>

#include "core/recording.hpp"
#include "core/table.hpp"
#include "core/thread_log.hpp"

namespace kbudget::detail {

/// Adds what the logs and their recording hold to `table`. The logs come in the order of their numbers, and the
/// threads must be paused.
void take_snapshot(const std::vector<const ThreadLog*>& logs, const Recording& recording, Table& table);

}  // namespace kbudget::detail
