// Comes before Kokkos' header of this name on the include path.
#pragma once
#pragma GCC system_header

// clang-format off
#include <kbudget/simulated_gpu/wrapping/enter_dual_view.hpp>
#include_next <Kokkos_DualView.hpp>
#include <kbudget/simulated_gpu/wrapping/leave_dual_view.hpp>
// clang-format on
