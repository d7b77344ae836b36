#pragma once

namespace kbudget::detail::gpu {

/// Whether the program was built with the simulated GPU as its default execution space. kbudget's own libraries were
/// not, so they cannot ask Kokkos. It is set before main().
[[gnu::visibility("default")]] inline bool is_default_space = false;

}  // namespace kbudget::detail::gpu
