// Comes before Kokkos' header of this name on the include path. A GPU build always has real atomics.
#pragma once
#pragma GCC system_header

#include_next <KokkosCore_config.h>

#undef KOKKOS_ENABLE_ATOMICS_BYPASS
