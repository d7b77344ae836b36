// Everything that Kokkos asks of a backend.
#pragma once

#ifndef KOKKOS_IMPL_PUBLIC_INCLUDE
#define KOKKOS_IMPL_PUBLIC_INCLUDE
#define KBUDGET_DEFINED_PUBLIC_INCLUDE
#endif

#include "copies.hpp"
#include "execution_space.hpp"
#include "memory_spaces.hpp"
#include "random_states.hpp"
#include "range_kernels.hpp"
#include "sort.hpp"
#include "team_kernels.hpp"
#include "unique_token.hpp"
#include "view_access.hpp"

#ifdef KBUDGET_SIMULATED_GPU
#include "nested_ranges.hpp"
#endif

#ifdef KBUDGET_DEFINED_PUBLIC_INCLUDE
#undef KOKKOS_IMPL_PUBLIC_INCLUDE
#undef KBUDGET_DEFINED_PUBLIC_INCLUDE
#endif
