// Comes before Kokkos' list of backends on the include path, and adds the simulated GPU to it.
#pragma once
#pragma GCC system_header

#include_next <KokkosCore_Config_DeclareBackend.hpp>

#include "../backend.hpp"
