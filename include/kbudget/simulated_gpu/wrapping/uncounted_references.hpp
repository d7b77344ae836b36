// For a program whose Kokkos headers have no wrappers: reads the two that count references so that kernels do not.
#pragma once

#include "announced_atomics.hpp"
#include "sides.hpp"

#define KBUDGET_IF_ON_HOST KBUDGET_ALWAYS
#define KBUDGET_IF_ON_DEVICE KBUDGET_NEVER

// clang-format off
#include <Kokkos_Atomic.hpp>
#include <Kokkos_Core_fwd.hpp>

#pragma push_macro("KBUDGET_IF_ON_HOST")
#pragma push_macro("KBUDGET_IF_ON_DEVICE")
#include "tell_sides_apart.hpp"
#include <impl/Kokkos_HostSharedPtr.hpp>
#include <impl/Kokkos_SharedAlloc.hpp>
#pragma pop_macro("KBUDGET_IF_ON_DEVICE")
#pragma pop_macro("KBUDGET_IF_ON_HOST")
// clang-format on
