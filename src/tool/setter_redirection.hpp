#pragma once

#include "counting/callback_keeper.hpp"

namespace kbudget::detail {

/// Whether the Kokkos that has this address is in a shared library, so that calls to it go through tables.
bool can_redirect_setters(const void* in_kokkos);

/// If so, has `keeper` stand aside for each call that the modules loaded so far make to that Kokkos' setters.
void redirect_setters(const void* in_kokkos, const CallbackKeeper& keeper);

}  // namespace kbudget::detail
