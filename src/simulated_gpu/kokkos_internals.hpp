// The backend, and the headers that only Kokkos' own backends include.
#pragma once

#include <Kokkos_Core.hpp>

#include "kbudget/simulated_gpu/backend.hpp"

#define KOKKOS_IMPL_PUBLIC_INCLUDE
#include <impl/Kokkos_ExecSpaceManager.hpp>
#include <impl/Kokkos_SharedAlloc_timpl.hpp>
#undef KOKKOS_IMPL_PUBLIC_INCLUDE
