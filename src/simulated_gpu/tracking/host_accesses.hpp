#pragma once

#include "simulated_gpu/tracking/tracker.hpp"

namespace kbudget::detail::tracking {

/// Gives the locked tracker the writes that the host's threads have put off.
void hand_over_host_writes(Tracker& tracker);

}  // namespace kbudget::detail::tracking
