// Comes before Kokkos' header of this name on the include path, and adds the simulated GPU's choices to it.
#pragma once
#pragma GCC system_header

#include_next <Kokkos_ScatterView.hpp>

#include "../scatter_traits.hpp"
