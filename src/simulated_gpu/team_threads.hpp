#pragma once

namespace kbudget::detail::gpu::driver {

/// The rank in its team of the thread that the calling CPU thread is running, or 0 outside a team.
int running_team_rank() noexcept;

}  // namespace kbudget::detail::gpu::driver
