// What all other code sees once it has included one of Kokkos' headers.
#pragma once

#include "../switches.hpp"

#if KBUDGET_IS_ON(KBUDGET_AS_CUDA)
#include "../cuda/kokkos_names.hpp"
#include "tell_sides_apart.hpp"
#else
#define KBUDGET_IF_ON_HOST KBUDGET_ALWAYS
#define KBUDGET_IF_ON_DEVICE KBUDGET_NEVER
#endif
