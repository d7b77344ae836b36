#pragma once

#include <vector>

#include "model/table.hpp"
#include "record/recording.hpp"
#include "record/thread_log.hpp"

namespace kbudget::detail {

/// Adds what the logs and their recording hold to `table`. The logs come in the order of their numbers, and the
/// threads must be paused.
void take_snapshot(const std::vector<const ThreadLog*>& logs, const Recording& recording, Table& table);

}  // namespace kbudget::detail
